"""Real processes: workers, a Dask cluster on this machine, signals and pipes."""

import json
import os
import signal
import socket
import struct
import subprocess
from pathlib import Path

import psutil
import pytest

from .conftest import STORY, wait_for, write_corpus

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")

TEXTS = [f"Group {number} attacked. {STORY * (number % 5)}" for number in range(150)]
WAITING = [*TEXTS[:70], "WAIT for the attack", *TEXTS[70:]]


@pytest.fixture
def start(spawn, model):
    def start_annotating(*arguments, **options):
        return spawn("spacy_eventcoref", "annotate", "--model", model, *arguments, **options)

    return start_annotating


def waiting_worker():
    marker = wait_for(lambda: next(Path().glob("waiting-*"), None))
    marker.unlink()
    return int(marker.name.removeprefix("waiting-"))


def ending(process):
    _, err = process.communicate(timeout=300)
    return process.returncode, err


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_workers_stopped_by_ctrl_c_then_a_kill_then_resumed(annotate, start):
    write_corpus("a.jsonl", WAITING)
    call = ["a.jsonl", "-o", "o.jsonl", "--jobs", "2", "--resume"]

    # Tests started as a background job ignore Ctrl-C, and a child would inherit that.
    run = start(*call, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    waiting_worker()
    wait_for(lambda: Path("o.jsonl").exists() and Path("o.jsonl").stat().st_size)
    os.killpg(run.pid, signal.SIGINT)
    assert ending(run) == (130, "Interrupted. Add --resume to the same command to continue.\n")

    run = start(*call)
    waiting_worker()
    children = psutil.Process(run.pid).children()
    run.kill()
    wait_for(lambda: all(map(is_gone, children)))
    assert not list(Path().glob("eventcoref-*"))

    finished = annotate("a.jsonl", "-o", "o.jsonl", "--resume")
    assert finished.code == 0 and "of them earlier" in finished.err
    assert Path("o.jsonl").read_bytes() == annotate("a.jsonl", "--format", "jsonl").stdout


def pause_until_a_worker_is_done(run):
    """With its parent paused, a worker would be stuck in a reply that is longer than a pipe."""
    worker = psutil.Process(waiting_worker())
    os.kill(run.pid, signal.SIGSTOP)
    Path("go").touch()

    def is_idle():
        return Path("gone").exists() and worker.cpu_percent(0.3) < 5

    wait_for(is_idle)
    return worker


@pytest.mark.parametrize("mishap", ["ctrl-c", "worker killed", "both"])
def test_a_mishap_in_the_middle_of_a_long_reply(annotate, start, mishap):
    write_corpus("a.jsonl", [STORY, "WAIT. " + f"{STORY} " * 500] + [f"{STORY} " * 500] * 6)
    call = ["a.jsonl", "-o", "o.jsonl", "--resume"]
    run = start(*call, "-j2", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    children = [pause_until_a_worker_is_done(run), *psutil.Process(run.pid).children()]
    if mishap != "ctrl-c":
        children[0].kill()
    if mishap != "worker killed":
        os.killpg(run.pid, signal.SIGINT)
    os.kill(run.pid, signal.SIGCONT)
    code, err = ending(run)
    assert (code, err.count("\n")) == (0 if mishap == "worker killed" else 130, 1), err
    wait_for(lambda: all(map(is_gone, children)))
    assert not list(Path().glob("eventcoref-*"))
    assert annotate(*call).code == 0
    assert Path("o.jsonl").read_bytes() == annotate("a.jsonl", "--format", "jsonl").stdout


def test_a_document_that_kills_its_worker_costs_no_other(annotate, start):
    write_corpus("a.jsonl", [*TEXTS[:20], "EXIT", *TEXTS[21:]])
    code, err = ending(start("a.jsonl", "-o", "o.jsonl", "--jobs", "2"))
    assert code == 1 and "id 'd20': its worker died" in err and err.count("\n") == 2, err
    write_corpus("a.jsonl", [*TEXTS[:20], "RAISE", *TEXTS[21:]])
    assert Path("o.jsonl").read_bytes() == annotate("a.jsonl", "--format", "jsonl").stdout


@pytest.mark.parametrize("feeder", ["slow", "stuck"])
def test_no_thread_outlives_the_pool(spawn, feeder):
    run = spawn("tests.annotate.slow_feeder", feeder)
    assert run.communicate(timeout=300) == ("MainThread\n", "")


def test_results_stream_and_a_closed_pipe_is_one_line(start):
    run = start("--format", "jsonl", stdin=subprocess.PIPE)
    print(json.dumps({"id": "first", "text": STORY}), file=run.stdin, flush=True)
    assert json.loads(run.stdout.readline())["id"] == "first"
    run.stdout.close()
    print(json.dumps({"text": STORY}), file=run.stdin, flush=True)
    assert (run.wait(), run.stderr.read()) == (141, "Stopped: the output was closed.\n")


def test_progress_on_a_terminal_and_a_disk_that_fills_midway(annotate, start):
    import fcntl
    import pty
    import resource
    import termios

    write_corpus("a.jsonl", TEXTS)
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 200, 0, 0))
    run = start(
        *["a.jsonl", "-o", "o.jsonl"],
        stderr=terminal,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert run.wait() == 1
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert " documents/s" in shown and shown.count("\n") == 1
    assert "error: Cannot write to o.jsonl: File too large. Add --resume" in shown
    assert annotate("a.jsonl", "-o", "o.jsonl", "--resume").code == 0
    assert Path("o.jsonl").read_bytes() == annotate("a.jsonl", "--format", "jsonl").stdout


def test_a_cluster_that_loses_its_workers_and_then_its_scheduler(annotate, spawn, start):
    distributed = pytest.importorskip("distributed")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {"stderr": subprocess.DEVNULL}
    described = Path("scheduler.json")
    scheduler = spawn(
        "distributed.cli.dask_scheduler", *local, "--port=0", "--scheduler-file", described, **quiet
    )
    wait_for(lambda: described.exists() and described.read_text().endswith("}"))
    address = json.loads(described.read_text())["address"]
    options = [address, *local, "--no-nanny", "--nthreads=1", "--local-directory=."]
    workers = [spawn("distributed.cli.dask_worker", *options, **quiet) for _ in range(2)]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=300)

    write_corpus("a.jsonl", WAITING)
    run = start("a.jsonl", "-o", "o.jsonl", "--scheduler", address)
    os.kill(waiting_worker(), signal.SIGKILL)
    waiting_worker()
    Path("go").touch()
    assert ending(run) == (0, "Annotated 151 documents into o.jsonl.\n")
    assert Path("o.jsonl").read_bytes() == annotate("a.jsonl", "--format", "jsonl").stdout
    loads = Path("loads").read_text().split()
    assert sorted(map(int, loads)) == sorted(worker.pid for worker in workers)

    Path("go").unlink()
    call = ["a.jsonl", "-o", "o.jsonl", "--overwrite", "--scheduler", address]
    run = start(*call, "--worker-timeout", "2")
    os.kill(waiting_worker(), signal.SIGKILL)
    code, err = ending(run)
    assert code == 1 and err.splitlines() == [
        f"warning: {address} has lost its last worker; waiting up to 2 seconds for one.",
        f"error: No worker joined {address} in 2 seconds. Start one, or wait longer with "
        "--worker-timeout. Add --resume to the same command to continue.",
    ]

    run = start(*call, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert "has no workers yet; waiting up to 900 seconds" in run.stderr.readline()
    run.send_signal(signal.SIGINT)
    assert ending(run) == (130, "Interrupted.\n")

    run = start(*call)
    assert "has no workers yet" in run.stderr.readline()
    spawn("distributed.cli.dask_worker", *options, **quiet)
    waiting_worker()
    scheduler.kill()
    code, err = ending(run)
    assert code == 1 and err.count("\n") == 1 and "was lost. Add --resume" in err


def test_no_scheduler_at_the_address(annotate):
    dask = pytest.importorskip("dask")
    pytest.importorskip("distributed")
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        finished = annotate("--scheduler", f"127.0.0.1:{silent.getsockname()[1]}")
    assert finished.code == 1 and "No Dask scheduler answers" in finished.err
