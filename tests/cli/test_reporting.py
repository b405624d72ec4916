"""How the real process ends, whatever the command."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

PROGRAM = """
import sys, time, warnings
from spacy_eventcoref import EventCorefError
from spacy_eventcoref.cli import app, main

@app.command()
def act():
    {body}

main()
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX pipes and signals")


def start(body, stdout=subprocess.PIPE, **options):
    command = [sys.executable, "-c", PROGRAM.format(body=body), "act"]
    return subprocess.Popen(
        command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def ending(process):
    with process:
        return process.wait(), process.stderr.read()


def test_an_error_is_one_line():
    assert ending(start("raise EventCorefError('Try this.')")) == (1, "error: Try this.\n")


def test_a_file_error_names_the_file(tmp_path):
    code, message = ending(start("open('absent')", cwd=tmp_path))
    assert (code, message) == (1, "error: absent: No such file or directory.\n")


def test_a_warning_is_one_line():
    assert ending(start("warnings.warn('Mind this.')")) == (0, "warning: Mind this.\n")


def test_a_bug_keeps_its_traceback():
    assert "Traceback" in ending(start("1 / 0"))[1]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("w") as full:
        assert ending(start("print('x')", full)) == (1, "error: No space left on device.\n")


@posix_only
def test_a_closed_pipe_is_one_line():
    process = start("while True: print('x')")
    process.stdout.readline()
    process.stdout.close()
    assert ending(process) == (141, "Stopped: the output was closed.\n")


@posix_only
def test_ctrl_c_is_one_line():
    # A background job inherits an ignored SIGINT.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start(f"{listen}; print(flush=True); time.sleep(60)")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert ending(process) == (130, "Interrupted.\n")


def test_redirected_results_are_utf8_in_any_locale():
    process = start("print('\\u4e8b\\u4ef6')", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert process.communicate() == ("事件\n", "")


def test_the_module_runs_and_prints_its_version():
    command = [sys.executable, "-m", "spacy_eventcoref", "--version"]
    printed = subprocess.check_output(command, text=True)
    assert printed == f"eventcoref {version('spacy-eventcoref')}\n"


def test_help_waits_for_no_heavy_import():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_eventcoref", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "score" in finished.stdout
    assert "typer" in imported
    assert not imported & {"spacy", "numpy", "scipy"}
