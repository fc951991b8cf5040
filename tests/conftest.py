import os
import shlex
import subprocess
import sys

import pytest
from hypothesis import settings
from lab import PATIENT, ROOT, SHARED_TRACES, TESTS, Lab
from mock_gpu import MockGpu

from offloadlab.config.load import load_config
from offloadlab.locations import FETCHED
from offloadlab.node.batch import run_alone
from offloadlab.node.cupti import find_cupti
from offloadlab.plan.plans import make_plans

settings.register_profile(
    "seeded", derandomize=True, max_examples=100, deadline=None, database=None
)
settings.load_profile("seeded")


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in PATIENT.items():
        monkeypatch.setenv(name, value)
    return Lab(tmp_path)


@pytest.fixture
def measure(lab):
    """Builds and runs the lab's study with the node code alone, and gives records by case id."""

    def measure():
        batches = [run_alone(plan) for plan in make_plans(load_config({})).values()]
        return {
            record["case"]["case_id"]: record for batch in batches for record in batch["records"]
        }

    return measure


@pytest.fixture
def shared_traces():
    if not SHARED_TRACES.exists():
        pytest.skip("the outside logs are not here")
    return SHARED_TRACES


@pytest.fixture(scope="session")
def driver_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    for name, flags in {"libcuda.so.1": [], "libamdhip64.so": ["-DHIP"]}.items():
        source = TESTS / "stand_ins/driver.c"
        subprocess.run(["gcc", "-shared", "-fPIC", *flags, source, "-o", folder / name], check=True)
    return folder


@pytest.fixture(scope="session")
def offload_driver_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offload-driver")
    sources = [TESTS / "stand_ins/driver.c", TESTS / "stand_ins/driver_offload.c"]
    subprocess.run(["gcc", "-shared", "-fPIC", *sources, "-o", folder / "libcuda.so.1"], check=True)
    # LLVM's plugin opens it by this name.
    (folder / "libcuda.so").symlink_to("libcuda.so.1")
    return folder


@pytest.fixture(scope="session")
def cupti(tmp_path_factory):
    """The environment of a machine with the stand-in, which is built with the real headers."""
    real = find_cupti({"CUDA_HOME": str(FETCHED / "cupti")})
    library = tmp_path_factory.mktemp("cupti") / real.library.name
    soname = (
        "-Wl,-soname,"
        + subprocess.check_output(["objdump", "-p", real.library], text=True)
        .split("SONAME")[1]
        .split()[0]
    )
    include = [f"-I{folder}" for folder in real.include]
    source = TESTS / "stand_ins/cupti.c"
    subprocess.run(
        [FETCHED / "bin/gcc", "-shared", "-fPIC", soname, *include, source, "-o", library],
        check=True,
    )
    shown = "h2d:800 in:4096 kernel:twice d2h:400"
    return {"CUDA_HOME": str(FETCHED / "cupti"), "LD_PRELOAD": str(library), "CUPTI_SHOWS": shown}


@pytest.fixture
def mock_gpu(lab, offload_driver_folder):
    return MockGpu(offload_driver_folder, lab.folder / "driver-calls.log")


@pytest.fixture
def stand_in(lab, driver_folder):
    """Makes a toolchain whose compilers give these `--version` texts, on a stand-in driver."""

    def stand_in(family, versions, folder="vendor", **env):
        for command, version in versions.items():
            lab.write(f"{folder}/{command}.version", version)
            link = lab.folder / folder / command
            if not link.exists():
                link.symlink_to(TESTS / "stand_ins/compiler")
        env = {"LD_LIBRARY_PATH": str(driver_folder), "REAL_COMPILERS": str(FETCHED / "bin"), **env}
        return {"family": family, "path": [folder], "env": env}

    return stand_in


@pytest.fixture
def modules(lab, monkeypatch):
    """Makes module files for a real Environment Modules."""
    command = shlex.quote(str(FETCHED / "modules/bin/modulecmd"))
    lab.write("home/init/bash", f'module() {{ eval "$({command} bash "$@")"; }}')
    places = {"MODULESHOME": str(lab.folder / "home"), "MODULEPATH": str(lab.folder / "modules")}
    for name, value in places.items():
        monkeypatch.setenv(name, value)
        lab.env[name] = value
    return lambda name, *lines: lab.write(f"modules/{name}", "\n".join(["#%Module", *lines, ""]))


def pytest_collection_modifyitems(items):
    # The long ones first, so that no worker is left alone with one at the end.
    items.sort(key=lambda item: item.get_closest_marker("slurm") is None)


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """A test marked `slurm` starts itself again inside a cluster that it is free to break."""
    if not pyfuncitem.get_closest_marker("slurm") or "OFFLOADLAB_PRIVATE_SLURM" in os.environ:
        return None
    scratch = pyfuncitem.funcargs["lab"].folder / "inside"
    command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={scratch}", pyfuncitem.nodeid]
    done = subprocess.run(
        [ROOT / "scripts/with-slurm", *command], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 passed" in done.stdout
    return True
