"""The tracer's libraries: building them once a machine, and having a program load them."""

from __future__ import annotations

import os
import platform
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from offloadlab.node import process
from offloadlab.node.cupti import NO_CUPTI, find_cupti
from offloadlab.node.files import digest
from offloadlab.node.messages import telling_line

# An MPI launcher inside a Slurm job leaves Slurm's variable at its own daemon's number.
RANK_VARIABLES = ("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID")
FOLDER_VARIABLE = "OFFLOADLAB_RECORDING"
# GCC first, since a Cray's `cc` links MPI and more into whatever it builds.
COMPILERS = ("gcc", "clang", "cc")
FLAGS = [
    *("-std=gnu11", "-D_GNU_SOURCE", "-O2", "-fno-tree-vectorize", "-shared", "-fPIC", "-pthread"),
    *("-fvisibility=hidden", "-ftls-model=initial-exec"),
    "-DRANK_VARIABLES=" + ",".join(f'"{name}"' for name in RANK_VARIABLES),
]
SHARED_SOURCES = ("events.c", "background.c")
TIMEOUT_SECONDS = 300


class Unavailable(Exception):
    """Why a recorder can't be had here."""


def library_name(recorder: str) -> str:
    return f"liboffloadlab_{recorder}.so"


def cache_folder() -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(cache, "offloadlab").absolute()


def build_recorder(
    recorder: str, sources: Path, environment: Mapping[str, str], cache: Path
) -> Path:
    """The folder that holds its libraries."""
    libraries = _ompt_libraries() if recorder == "ompt" else _cupti_libraries(environment)
    texts = {path.name: path.read_text() for path in sources.glob("*.[ch]")}
    machine = [platform.machine(), platform.libc_ver()]
    folder = cache / f"{recorder}-{digest([texts, FLAGS, libraries, machine])}"
    if folder.exists():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        built = Path(scratch, "built")
        built.mkdir()
        for name, words in libraries.items():
            _compile([*words, "-o", str(built / name)], sources, environment)
        try:
            built.rename(folder)
        except OSError:
            # Another process may have built it meanwhile.
            if not folder.exists():
                raise
    return folder


def _ompt_libraries() -> dict[str, list[str]]:
    # Compiled as one file, so that a small event needs no call.
    included = (*SHARED_SOURCES, "hash.c", "kernels.c", "directives.c")
    as_one = [word for name in included for word in ("-include", name)]
    return {
        library_name("ompt"): [*as_one, "ompt.c", "-ldl"],
        "libomp_alias.so": ["libomp_alias.c", "-Wl,-soname,libomp.so"],
    }


def _cupti_libraries(environment: Mapping[str, str]) -> dict[str, list[str]]:
    cupti = find_cupti(environment)
    if not cupti:
        raise Unavailable(NO_CUPTI)
    include = [f"-I{folder}" for folder in cupti.include]
    # The newer kind of run path, over which a kit's own copy of CUPTI takes precedence.
    run_path = ["-Wl,--enable-new-dtags", "-Xlinker", f"-rpath={cupti.library.parent}"]
    words = [*include, "cupti.c", *SHARED_SOURCES, str(cupti.library), *run_path]
    return {library_name("cupti"): words}


def _compile(words: list[str], sources: Path, environment: Mapping[str, str]) -> None:
    found = (shutil.which(name, path=environment.get("PATH")) for name in COMPILERS)
    compiler = next(filter(None, found), None)
    if not compiler:
        raise Unavailable("the tracer needs a C compiler: load one, or run `offloadlab setup`")
    done = process.run([compiler, *FLAGS, *words], environment, TIMEOUT_SECONDS, sources)
    if done.exit_code:
        raise Unavailable(f"the tracer did not build: {telling_line(done.output) or done.ending}")


def recorder_variables(folders: Mapping[str, Path], inherited: Mapping[str, str]) -> dict[str, str]:
    """What makes a program load these recorders. It must also be given FOLDER_VARIABLE."""

    def ahead_of(name: str, value: object) -> dict[str, str]:
        return {name: ":".join(filter(None, [str(value), inherited.get(name)]))}

    variables: dict[str, str] = {}
    if "ompt" in folders:
        library = folders["ompt"] / library_name("ompt")
        variables.update(ahead_of("OMP_TOOL_LIBRARIES", library), OMP_TOOL="enabled")
        # The loader splits LD_PRELOAD at spaces, but not its search path.
        if " " in str(library):
            variables.update(ahead_of("LD_LIBRARY_PATH", library.parent))
            library = Path(library.name)
        variables.update(ahead_of("LD_PRELOAD", library))
        # AddressSanitizer would refuse to start behind another library.
        variables.update(ahead_of("ASAN_OPTIONS", "verify_asan_link_order=0"))
    if "cupti" in folders:
        variables["CUDA_INJECTION64_PATH"] = str(folders["cupti"] / library_name("cupti"))
    return variables
