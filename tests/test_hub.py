import hashlib
import os
import subprocess
import sys

# Imported now, so that it does not keep the settings of these tests for all later ones.
import huggingface_hub.constants  # noqa: F401
import pytest
import spacy
from spacy.util import load_config

from spacy_eventcoref import hub
from spacy_eventcoref.errors import ModelError
from spacy_eventcoref.hub import base_pipeline, encoder_file

from .loopback import serving, zipped

NAME = "xx_tiny_test"
RELEASE = f"{NAME}-{hub.PIPELINE_VERSION}"
WHEEL = f"/{RELEASE}/{RELEASE}-py3-none-any.whl"
PACKAGE = zipped({f"{NAME}/__init__.py": "", f"{NAME}/{RELEASE}/config.cfg": "from the release"})
UNPACKING_CONDA = f"""
assert sys.argv[-1].startswith("spacy-model-{NAME}=") and "conda-forge" in sys.argv
folder = pathlib.Path(os.environ["CONDA_PKGS_DIRS"], "site-packages", "{NAME}", "{RELEASE}")
folder.mkdir(parents=True)
(folder / "config.cfg").write_text("from conda-forge")
"""


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """An empty cache, no conda, and every download aimed at this machine."""
    monkeypatch.setenv("EVENTCOREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for name in ("EVENTCOREF_OFFLINE", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    with serving() as site:
        monkeypatch.setattr(hub, "RELEASES_URL", site.url)
        monkeypatch.setenv("HF_ENDPOINT", site.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        yield site


@pytest.fixture
def install_conda(tmp_path):
    if os.name != "posix":
        pytest.skip("the stand-in for conda is a POSIX script")

    def install(script):
        program = tmp_path / "bin" / "mamba"
        program.parent.mkdir()
        program.write_text(f"#!{sys.executable}\nimport os, pathlib, sys\n{script}")
        program.chmod(0o755)

    return install


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def content(pipeline):
    return (pipeline / "config.cfg").read_text()


def start(code):
    command = [sys.executable, "-c", f"from spacy_eventcoref import hub as d\n{code}"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_an_installed_pipeline_is_used_as_it_is(site, tmp_path, monkeypatch):
    pipeline = tmp_path / "site" / NAME / RELEASE
    pipeline.mkdir(parents=True)
    (pipeline / "config.cfg").touch()
    (pipeline.parent / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert base_pipeline(NAME) == pipeline
    assert not site.requests


def test_the_release_is_downloaded_once_and_announced(site, install_conda, capsys):
    site.files[WHEEL] = PACKAGE
    install_conda(UNPACKING_CONDA)
    assert content(base_pipeline(NAME)) == "from the release"
    assert f"Downloading {NAME}" in capsys.readouterr().err
    assert base_pipeline(NAME) == base_pipeline(NAME, offline=True)
    assert (site.requests, capsys.readouterr()) == ([WHEEL], ("", ""))


@pytest.mark.parametrize("wheel", [None, b"<html>Please sign in</html>", zipped({"other": ""})])
def test_conda_forge_is_the_second_source(site, install_conda, wheel):
    site.files = {WHEEL: wheel} if wheel else {}
    install_conda(UNPACKING_CONDA)
    assert content(base_pipeline(NAME)) == "from conda-forge"


def test_when_both_fail_the_error_has_both_reasons_and_the_command(install_conda):
    install_conda("sys.exit('no such package')")
    with pytest.raises(
        ModelError, match=f"404.*Not Found.*no such package.*python -m spacy download {NAME}"
    ):
        base_pipeline(NAME)


def test_a_broken_download_leaves_nothing_and_can_be_tried_again(site, tmp_path):
    site.files[WHEEL], site.missing_bytes = PACKAGE, 100
    with pytest.raises(ModelError, match=r"IncompleteRead.*on PATH"):
        base_pipeline(NAME)
    assert not any(path.is_dir() for path in (tmp_path / "cache" / "pipelines").iterdir())
    site.missing_bytes = 0
    assert content(base_pipeline(NAME)) == "from the release"


def test_what_a_killed_process_left_is_not_used(site, tmp_path):
    site.files[WHEEL] = PACKAGE
    (tmp_path / "cache" / "pipelines" / f"{RELEASE}.partial" / "_from_release").mkdir(parents=True)
    assert content(base_pipeline(NAME)) == "from the release"


@pytest.mark.parametrize("name", ["config.cfg", ".checksums.json"])
@pytest.mark.parametrize("damaged", [b"", b"from the releasE"])
def test_a_damaged_file_is_named_and_fetched_again(site, capsys, name, damaged):
    site.files[WHEEL] = PACKAGE
    path = base_pipeline(NAME) / name
    path.write_bytes(damaged)
    with pytest.raises(ModelError, match=f"{RELEASE}.{name} is damaged.*turned off"):
        base_pipeline(NAME, offline=True)
    assert content(base_pipeline(NAME)) == "from the release"
    assert f"{path} is damaged" in capsys.readouterr().err
    assert base_pipeline(NAME) and site.requests == [WHEEL] * 2


@pytest.mark.parametrize("held", [None, "from the", "from the release"])
def test_a_folder_without_a_record_is_held_to_the_pins(site, tmp_path, monkeypatch, held):
    monkeypatch.setitem(hub.PINS, NAME, {"files": {"config.cfg": sha256(b"from the release")}})
    site.files[WHEEL] = PACKAGE
    folder = tmp_path / "cache" / "pipelines" / RELEASE
    folder.mkdir(parents=True)
    if held:
        (folder / "config.cfg").write_text(held)
    assert content(base_pipeline(NAME)) == "from the release"
    assert bool(site.requests) == (held != "from the release")


@pytest.mark.parametrize("wheel", [{}, {"wheel": "0" * 64}])
def test_a_pipeline_that_changed_upstream_is_refused(site, install_conda, monkeypatch, wheel):
    monkeypatch.setitem(hub.PINS, NAME, {"files": {"config.cfg": sha256(b"as pinned")}, **wheel})
    site.files[WHEEL] = PACKAGE
    install_conda(UNPACKING_CONDA)
    with pytest.raises(ModelError, match=r"config\.cfg from conda-forge has the wrong checksum"):
        base_pipeline(NAME)


def test_an_encoder_comes_from_its_pinned_revision_and_is_mended(site):
    revision = "0" * 40
    pin = {"revision": revision, "files": {"model.onnx": sha256(b"weights"), "changed": "1" * 64}}
    site.files = {
        "/maker/tiny/resolve/main/model.onnx": b"newer",
        f"/maker/tiny/resolve/{revision}/model.onnx": b"weights",
        f"/maker/tiny/resolve/{revision}/changed": b"other",
    }
    printed, messages = start(
        f"d.PINS['maker/tiny'] = {pin}\n"
        "get = lambda **options: d.encoder_file('maker/tiny', 'model.onnx', **options)\n"
        "print(get().read_text())\n"
        "get().write_text('weig')\n"
        "try: get(offline=True)\n"
        "except d.ModelError as error: print(error)\n"
        "print(get().read_text())\n"
        "d.encoder_file('maker/tiny', 'changed')"
    ).communicate()
    first, refusal, mended = printed.splitlines()
    assert first == mended == "weights"
    assert "model.onnx is damaged" in refusal and f"--revision {revision} --force" in refusal
    assert "model.onnx is damaged" in messages and "with the wrong checksum" in messages


def test_every_model_that_a_config_names_is_pinned(pytestconfig):
    configs = [load_config(path) for path in (pytestconfig.rootpath / "configs").iterdir()]
    named = {config["paths"].get(key) for config in configs for key in ("base", "encoder")}
    named |= {part.get("design", {}).get("repo") for config in configs for part in config.values()}
    # The Chinese workflow saves that folder from zh_core_web_sm.
    named -= {None, "training/zh-base"}
    encoder = spacy.blank("en").create_pipe("eventcoref_encoder")
    assert named | {encoder.repo} == hub.PINS.keys()
    assert hub.PINS[encoder.repo]["files"].keys() == set(encoder.files.values())


def test_two_processes_with_an_empty_cache_share_one_download(site):
    site.files[WHEEL], site.delay = PACKAGE, 1.5
    code = f"d.RELEASES_URL = {site.url!r}; print(d.base_pipeline({NAME!r}))"
    processes = [start(code), start(code)]
    printed = {process.communicate()[0].strip() for process in processes}
    assert printed == {str(base_pipeline(NAME, offline=True))}
    assert site.requests == [WHEEL]


@pytest.mark.parametrize("switch", [None, "EVENTCOREF_OFFLINE", "HF_HUB_OFFLINE"])
def test_offline_names_the_command_and_makes_no_request(site, monkeypatch, switch):
    if switch:
        monkeypatch.setenv(switch, "1")
    with pytest.raises(ModelError, match=f"spacy download {NAME}"):
        base_pipeline(NAME, offline=not switch)
    assert not site.requests


def test_a_path_is_not_a_pipeline_name():
    with pytest.raises(ModelError, match="not the name"):
        base_pipeline("../en_core_web_md")


def test_an_encoder_is_downloaded_once(site):
    site.files["/maker/tiny/resolve/main/model.onnx"] = b"weights"
    # The hub's client reads its address when imported, so this needs a process of its own.
    printed, messages = start(
        "print(d.encoder_file('maker/tiny', 'model.onnx').read_text())\n"
        "d.encoder_file('maker/tiny', 'model.onnx')\n"
        "d.encoder_file('maker/tiny', 'absent.onnx')"
    ).communicate()
    assert printed == "weights\n"
    assert messages.count("Downloading model.onnx") == 1
    assert "ModelError: Could not download maker/tiny/absent.onnx" in messages
    assert sum(path.endswith("model.onnx") for path in site.requests) == 2, "one HEAD, one GET"
    assert encoder_file("maker/tiny", "model.onnx", offline=True).read_text() == "weights"
    with pytest.raises(ModelError, match=r"hf download maker/tiny other\.onnx"):
        encoder_file("maker/tiny", "other.onnx", offline=True)


def test_an_encoder_can_be_a_folder(tmp_path):
    (tmp_path / "model.onnx").touch()
    assert encoder_file(str(tmp_path), "model.onnx") == tmp_path / "model.onnx"
    with pytest.raises(ModelError, match=r"has no tokenizer\.json"):
        encoder_file(str(tmp_path), "tokenizer.json")
