"""Fetching Intel's compilers, and their OpenCL runtime for the CPU."""

import hashlib
import io
import os
import platform
import shutil
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

from offloadlab.errors import InputError
from offloadlab.locations import FETCHED
from offloadlab.setup import conda

ROOT = FETCHED / "intel"
LICENCE = """\
Intel's compilers are proprietary. By downloading them you accept the Intel End User License
Agreement for Developer Tools (August 2024), which lets you pass on only the parts that it lists:
https://www.intel.com/content/www/us/en/developer/articles/license/end-user-license-agreement.html"""


def install(packages: dict[str, Any]) -> None:
    if _is_installed():
        return
    if platform.machine() != "x86_64":
        raise InputError(f"Intel's compilers are for x86_64, and this is {platform.machine()}")
    print(LICENCE)
    place = os.path.relpath(ROOT)
    print(f"Downloading icx, icpx and ifx, from conda-forge and PyPI into {place}", flush=True)
    with conda.installing(packages["conda-forge"], ROOT, packages["bare"]) as prefix:
        for wheel in packages["wheels"]:
            _unpack_wheel(wheel["url"], wheel["sha256"], prefix)
        # It names a GCC of conda's, which is left out: the machine's serves.
        (prefix / "bin/ifx.cfg").unlink()
        shutil.rmtree(ROOT, ignore_errors=True)
    print("  Every study but `quick` now runs them, as the toolchain intel-cpu. Try `workstation`.")


def _is_installed() -> bool:
    """The packages hold their own path, so they don't work in a folder that was moved."""
    drivers = ROOT.glob("etc/OpenCL/vendors/*.icd")
    return any(driver.read_text().startswith(f"{ROOT}/") for driver in drivers)


def _unpack_wheel(url: str, sha256: str, prefix: Path) -> None:
    name = url.rpartition("/")[2]
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            content = response.read()
    except OSError as error:
        raise InputError(f"could not download {name}: {error}") from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise InputError(f"the download of {name} does not match its hash")
    print(f"  {len(content) / 1e6:.0f} MB: {name}", flush=True)
    with zipfile.ZipFile(io.BytesIO(content)) as wheel:
        for member in wheel.infolist():
            member.filename = member.filename.partition(".data/data/")[2]
            if member.filename:
                # A link of the same name would be written through.
                (prefix / member.filename).unlink(missing_ok=True)
                wheel.extract(member, prefix)
