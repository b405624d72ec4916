"""Downloads and the cache. A folder is either complete or absent, whatever interrupts it."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path
from spacy.about import __download_url__ as RELEASES_URL

from .errors import EventCorefError, ModelError

PIPELINE_VERSION = "3.8.0"

_PIPELINE_NAME = re.compile(r"[a-z]{2,3}(_[a-z0-9]+)+")
_CONDA_PROGRAMS = ("micromamba", "mamba", "conda")
_CONDA_TIMEOUT_SECONDS = 1800
_TIMEOUT_SECONDS = 30
_WHEEL_SHA256 = {
    "en_core_web_md": "5e6329fe3fecedb1d1a02c3ea2172ee0fede6cea6e4aefb6a02d832dba78a310"
}


class DownloadError(EventCorefError):
    """A source could not be reached, or did not send what was asked for."""


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def downloads_are_off() -> bool:
    switches = (os.environ.get(name, "") for name in ("EVENTCOREF_OFFLINE", "HF_HUB_OFFLINE"))
    return any(value.lower() in ("1", "true", "yes", "on") for value in switches)


def ensure_folder(target: Path, build: Callable[[Path], Path]) -> Path:
    """Create `target` once, even if several processes ask at the same time.

    `build` gets an empty folder to work in, and returns the folder in it that becomes `target`.
    """
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        announce(f"Waiting for another process that is downloading {target.name}.")
        lock.acquire()
    workspace = target.with_name(f"{target.name}.partial")
    try:
        if not target.is_dir():
            # A killed process may have left its work behind.
            shutil.rmtree(workspace, ignore_errors=True)
            workspace.mkdir()
            build(workspace).rename(target)
    finally:
        shutil.rmtree(workspace, ignore_errors=True)
        lock.release()
    return target


def download(url: str, path: Path, sha256: str | None = None) -> Path:
    """Save `url` as `path`, with a progress bar on a terminal. A full disk stays an OSError."""
    import pooch
    from requests import RequestException

    pooch.get_logger().setLevel("WARNING")
    fetcher = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=_TIMEOUT_SECONDS)
    try:
        return Path(pooch.retrieve(url, sha256, path.name, path.parent, downloader=fetcher))
    except (RequestException, ValueError) as error:
        raise DownloadError(f"{url} could not be fetched ({error})") from error


def cache_folder() -> Path:
    """The folder in EVENTCOREF_CACHE, else the user's usual cache."""
    chosen = os.environ.get("EVENTCOREF_CACHE")
    return Path(chosen).expanduser().absolute() if chosen else user_cache_path("spacy-eventcoref")


def base_pipeline(name: str, *, offline: bool = False) -> Path:
    """The folder of a spaCy pipeline such as `en_core_web_md`: installed, cached or downloaded."""
    if not _PIPELINE_NAME.fullmatch(name):
        raise ModelError(f"{name!r} is not the name of a spaCy pipeline, such as en_core_web_md.")
    installed = _installed_pipeline(name)
    if installed is not None:
        return installed
    target = cache_folder() / "pipelines" / f"{name}-{PIPELINE_VERSION}"
    if not target.is_dir() and (offline or downloads_are_off()):
        raise ModelError(f"{name} is not installed, and downloads are turned off. {_remedy(name)}")
    ensure_folder(target, lambda workspace: _download_pipeline(name, workspace, target))
    if not (target / "config.cfg").is_file():
        raise ModelError(f"The cached copy of {name} is damaged. Delete {target} and try again.")
    return target


def encoder_file(repo: str, filename: str, *, offline: bool = False) -> Path:
    """A file of a Hugging Face repository, or of a local folder. A cached one needs no network."""
    if Path(repo).is_dir():
        if not Path(repo, filename).is_file():
            raise ModelError(f"The encoder's folder {repo} has no {filename}. Put the file there.")
        return Path(repo, filename)

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # Left alone, the files are shared with the other libraries that use the hub's own cache.
    cache = cache_folder() / "encoders" if os.environ.get("EVENTCOREF_CACHE") else None
    cached = try_to_load_from_cache(repo, filename, cache_dir=cache)
    if isinstance(cached, str):
        return Path(cached)
    command = f"hf download {repo} {filename}" + (f' --cache-dir "{cache}"' if cache else "")
    remedy = f"With a network connection, run: {command}"
    if offline or downloads_are_off():
        raise ModelError(f"{repo}/{filename} is not cached, and downloads are turned off. {remedy}")
    announce(f"Downloading {filename} of {repo} from Hugging Face (once).")
    try:
        return Path(hf_hub_download(repo, filename, cache_dir=cache))
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Could not download {repo}/{filename}: {reason}. {remedy}") from error


def _remedy(name: str) -> str:
    return f"With a network connection, run: python -m spacy download {name}"


def _installed_pipeline(name: str) -> Path | None:
    package = find_spec(name)
    if package is None or package.origin is None:
        return None
    return _pipeline_under(Path(package.origin).parent, name)


def _pipeline_under(folder: Path, name: str) -> Path | None:
    return max((config.parent for config in folder.rglob(f"{name}-*/config.cfg")), default=None)


def _download_pipeline(name: str, workspace: Path, target: Path) -> Path:
    failures = []
    for source, fetch in (("spaCy's releases", _from_release), ("conda-forge", _from_conda_forge)):
        announce(f"Downloading {name} from {source} into {target.parent} (once).")
        folder = workspace / fetch.__name__
        folder.mkdir()
        try:
            fetch(name, folder)
        except DownloadError as error:
            failures.append(str(error))
            continue
        pipeline = _pipeline_under(folder, name)
        if pipeline is not None:
            return pipeline
        failures.append(f"the package from {source} holds no pipeline")
    raise ModelError(f"Could not download {name}: {'; '.join(failures)}. {_remedy(name)}")


def _from_release(name: str, folder: Path) -> None:
    release = f"{name}-{PIPELINE_VERSION}"
    url = f"{RELEASES_URL}/{release}/{release}-py3-none-any.whl"
    try:
        wheel = download(url, folder / "release.whl", _WHEEL_SHA256.get(name))
        shutil.unpack_archive(wheel, folder, "zip")
    except (shutil.ReadError, zipfile.BadZipFile, zlib.error) as error:
        raise DownloadError(f"{url} is damaged ({error})") from error


def _from_conda_forge(name: str, folder: Path) -> None:
    program = next(filter(None, map(shutil.which, _CONDA_PROGRAMS)), None)
    if program is None:
        raise DownloadError(f"conda-forge needs one of {', '.join(_CONDA_PROGRAMS)} on PATH")
    # Downloading unpacks the package into the package cache: no environment is needed.
    command = [program, "create", "--yes", "--quiet", "--download-only", "--no-deps"]
    command += ["--prefix", str(folder / "unused"), "--override-channels"]
    command += ["--channel", "conda-forge", f"spacy-model-{name}={PIPELINE_VERSION}"]
    try:
        finished = subprocess.run(
            command,
            env={**os.environ, "CONDA_PKGS_DIRS": str(folder / "packages")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_CONDA_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DownloadError(f"{program} did not finish ({error})") from error
    if finished.returncode:
        reason = finished.stderr.strip().rpartition("\n")[2] or f"exit code {finished.returncode}"
        raise DownloadError(f"{program} failed ({reason})")
