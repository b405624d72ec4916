"""Download models, each as it is pinned in pins.json."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
import zlib
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Final

from filelock import FileLock
from spacy.about import __download_url__ as RELEASES_URL

from .cache import announce, cache_folder, checksum, ensure_folder, find_flaw
from .errors import EventCorefError, ModelError

PIPELINE_VERSION = "3.8.0"
PINS: Final[dict[str, dict[str, Any]]] = json.loads(
    Path(__file__).with_name("pins.json").read_bytes()
)
"""By model: its `revision` or the SHA-256 of its `wheel`, and that of each of its `files`."""

_PIPELINE_NAME = re.compile(r"[a-z]{2,3}(_[a-z0-9]+)+")
_CONDA_PROGRAMS = ("micromamba", "mamba", "conda")
_CONDA_TIMEOUT_SECONDS = 1800
_TIMEOUT_SECONDS = 30


class DownloadError(EventCorefError):
    """A source could not be reached, or did not send what was asked for."""


def downloads_are_off() -> bool:
    switches = (os.environ.get(name, "") for name in ("EVENTCOREF_OFFLINE", "HF_HUB_OFFLINE"))
    return any(value.lower() in ("1", "true", "yes", "on") for value in switches)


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


def base_pipeline(name: str, *, offline: bool = False) -> Path:
    """The folder of a spaCy pipeline such as `en_core_web_md`: installed, cached or downloaded."""
    if not _PIPELINE_NAME.fullmatch(name):
        raise ModelError(f"{name!r} is not the name of a spaCy pipeline, such as en_core_web_md.")
    installed = _installed_pipeline(name)
    if installed is not None:
        return installed
    target = cache_folder() / "pipelines" / f"{name}-{PIPELINE_VERSION}"
    expected = {"config.cfg": None, **_pinned_files(name)}
    if not (offline or downloads_are_off()):
        return ensure_folder(target, partial(_download_pipeline, name, target=target), expected)
    if (flaw := find_flaw(target, expected)) is None:
        return target
    problem = f"{flaw} is damaged or missing" if target.exists() else f"{name} is not installed"
    raise ModelError(f"{problem}, and downloads are turned off. {_remedy(name)}")


def encoder_file(repo: str, filename: str, *, offline: bool = False) -> Path:
    """A file of a Hugging Face repository, or of a local folder. A cached one needs no network."""
    if Path(repo).is_dir():
        if not Path(repo, filename).is_file():
            raise ModelError(f"The encoder's folder {repo} has no {filename}. Put the file there.")
        return Path(repo, filename)

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # Left alone, the files are shared with the other libraries that use the hub's own cache.
    cache = cache_folder() / "encoders" if os.environ.get("EVENTCOREF_CACHE") else None
    revision, sha256 = PINS.get(repo, {}).get("revision"), _pinned_files(repo).get(filename)
    cached = try_to_load_from_cache(repo, filename, cache_dir=cache, revision=revision)
    command = f"hf download {repo} {filename}" + (f" --revision {revision}" if revision else "")
    problem = f"{repo}/{filename} is not cached"
    notice = f"Downloading {filename} of {repo} from Hugging Face (once)."
    if isinstance(cached, str):
        if _is_whole(Path(cached), sha256):
            return Path(cached)
        command += " --force-download"
        problem = f"{cached} is damaged"
        notice = f"{problem}. {notice}"
    if cache:
        command += f' --cache-dir "{cache}"'
    remedy = f"With a network connection, run: {command}"
    if offline or downloads_are_off():
        raise ModelError(f"{problem}, and downloads are turned off. {remedy}")
    announce(notice)
    try:
        fetch = partial(hf_hub_download, repo, filename, cache_dir=cache, revision=revision)
        path = Path(fetch())
        # Workers that start together must not replace the file under each other.
        with FileLock(f"{path.resolve()}.lock"):
            if _is_whole(path, sha256):
                return path
            path = Path(fetch(force_download=True))
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(f"Could not download {repo}/{filename}: {reason}. {remedy}") from error
    if not _is_whole(path, sha256):
        raise ModelError(f"{path} was downloaded with the wrong checksum. Check HF_ENDPOINT.")
    return path


def pinned_encoder(repo: str) -> str:
    """The folder of a whole encoder at its pinned revision. Any other name stays as it is."""
    if "config.json" not in _pinned_files(repo):
        return repo
    paths = {name: encoder_file(repo, name) for name in _pinned_files(repo)}
    return str(paths["config.json"].parent)


def _pinned_files(name: str) -> dict[str, str]:
    return dict(PINS.get(name, {}).get("files", {}))


def _is_whole(path: Path, sha256: str | None) -> bool:
    """The hub stores a file under its checksum: SHA-256 if it is large, else git's."""
    expected = sha256 or path.resolve().name
    if re.fullmatch("[0-9a-f]{40}", expected):
        data = path.read_bytes()
        return hashlib.sha1(b"blob %d\0%b" % (len(data), data)).hexdigest() == expected
    return not re.fullmatch("[0-9a-f]{64}", expected) or checksum(path) == expected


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
        is_checked = fetch is _from_release and "wheel" in PINS.get(name, {})
        if pipeline is None:
            failures.append(f"the package from {source} holds no pipeline")
        elif not is_checked and (flaw := find_flaw(pipeline, _pinned_files(name))):
            failures.append(f"{flaw.relative_to(pipeline)} from {source} has the wrong checksum")
        else:
            return pipeline
    raise ModelError(f"Could not download {name}: {'; '.join(failures)}. {_remedy(name)}")


def _from_release(name: str, folder: Path) -> None:
    release = f"{name}-{PIPELINE_VERSION}"
    url = f"{RELEASES_URL}/{release}/{release}-py3-none-any.whl"
    try:
        wheel = download(url, folder / "release.whl", PINS.get(name, {}).get("wheel"))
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
