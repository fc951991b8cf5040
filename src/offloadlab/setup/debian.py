"""Unpacking Debian packages into a private folder."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from offloadlab.errors import InputError


def unpack(packages: list[str], root: Path) -> None:
    """Unpack packages and their missing dependencies as `root`, whole or not at all."""
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        raise InputError("this is no Debian machine")
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent) as folder:
        scratch = Path(folder)
        _apt(scratch, "update")
        _apt(scratch, "install", "--download-only", "--reinstall", *packages)
        archives = sorted((scratch / "archives").glob("*.deb"))
        megabytes = sum(archive.stat().st_size for archive in archives) / 1e6
        names = ", ".join(archive.name.split("_")[0] for archive in archives)
        print(f"  {megabytes:.0f} MB: {names}", flush=True)
        (scratch / "root").mkdir()
        extractions = [["dpkg", "--extract", str(each), str(scratch / "root")] for each in archives]
        with ThreadPoolExecutor() as pool:
            list(pool.map(_run, extractions))
        _keep_links_inside(scratch / "root")
        (scratch / "root").rename(root)


def _apt(scratch: Path, *arguments: str) -> None:
    for name in ("lists", "archives"):
        (scratch / name / "partial").mkdir(parents=True, exist_ok=True)
    settings = {
        "Dir::State::Lists": scratch / "lists",
        "Dir::Cache": scratch,
        "Dir::Cache::Archives": scratch / "archives",
        "Debug::NoLocking": "true",
        "APT::Install-Recommends": "false",
        "Acquire::Retries": 1,
        "Acquire::http::Timeout": 15,
    }
    # The machine's own hooks would tidy or write to the system's folders.
    (scratch / "apt.conf").write_text(
        "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n"
    )
    options = [f"-o{name}={value}" for name, value in settings.items()]
    command = ["apt-get", "-qq", "--yes", "-c", str(scratch / "apt.conf"), *options, *arguments]
    # One unreachable repository fails an update, though the others may hold what we need.
    _run(command, check=arguments != ("update",))


def _run(command: list[str], check: bool = True) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if check and done.returncode:
        raise InputError((done.stderr.strip().splitlines() or [f"{command[0]} failed"])[0])


def _keep_links_inside(unpacked: Path) -> None:
    """Point each link at the unpacked file if there is one, and at the machine's own if not."""
    for link in [path for path in unpacked.rglob("*") if path.is_symlink()]:
        target = Path("/", link.parent.relative_to(unpacked), link.readlink())
        inside = Path(*target.parts[1:])
        if link.readlink().is_absolute() and (unpacked / inside).exists():
            link.unlink()
            link.symlink_to(os.path.relpath(unpacked / inside, link.parent))
        elif not link.exists() and target.exists():
            link.unlink()
            link.symlink_to(target.resolve())
