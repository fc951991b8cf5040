"""Each CUDA kernel's own source, run on the CPU under its program's own check."""

import functools
import re
import subprocess

import pytest
from compilers import tool
from lab import ROOT, TESTS

from offloadlab.config.program_file import load_program

PROGRAMS = ROOT / "src/programs"
HARNESS = PROGRAMS / "harness"
STAND_IN = TESTS / "stand_ins/cuda_on_cpu"
LAUNCH = re.compile(r"(\w+(?:<[^<>]*>)?)<<<(.*?)>>>(\(.*?\));", re.DOTALL)
BARRIER = "__syncthreads();"

# The least, a whole number of blocks, and some with a part of a block or strip left over.
SIZES = {
    "probe": [1, 700],
    "constructs": [1],
    "stream": [1, 1024, 2051],
    "transpose": [1, 64, 97],
    "laplace": [3, 18, 66, 259],
    "gpp": [1, 256, 333],
}
# gpp reads its bands a block's worth at a time. No size that a CPU can run has 256 of them.
SMALL_BLOCKS = ("THREADS = 256", "THREADS = 2")


def cuda_variant(program):
    described = load_program(PROGRAMS / program / "program.yaml")
    sources = {name: each.sources.get("cuda", "") for name, each in described.variants.items()}
    (name,) = [name for name, source in sources.items() if source.endswith(".cu")]
    return described, described.variants[name]


def source_of(program):
    return PROGRAMS / program / cuda_variant(program)[1].sources["cuda"]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds a program as it stands, or from this text in place of its CUDA file."""

    @functools.cache
    def compiled(path, text=None):
        output = tmp_path_factory.mktemp("object") / "object.o"
        flags = ["-O2", "-fno-strict-aliasing", f"-I{HARNESS}/c", f"-I{HARNESS}/cuda"]
        if path.suffix == ".cu":
            text = LAUNCH.sub(r"launch_on_cpu(\2, [&] { \1\3; });", text or path.read_text())
            flags += [f"-I{path.parent}", "-include", f"{STAND_IN}.h", "-x", "c++"]
            path = output.with_name(path.name)
            path.write_text(text)
        subprocess.run([tool("gcc"), *flags, "-c", path, "-o", output], check=True)
        return output

    def build(program, text=None):
        described, variant = cuda_variant(program)
        paths = [HARNESS / name for name in ("c/harness.c", "c/memory.c", "cuda/device.cu")]
        paths.append(STAND_IN.with_suffix(".cpp"))
        if not variant.standalone:
            paths.append(PROGRAMS / program / described.drivers["cuda"])
        objects = [*map(compiled, paths), compiled(source_of(program), text)]
        executable = objects[-1].with_name("program")
        subprocess.run([tool("g++"), *objects, "-rdynamic", "-ldl", "-o", executable], check=True)
        return executable

    return build


def failures(executable, program, sizes, candidate=1):
    """What each launch that did not pass its check said last, with its size and direction."""
    found = []
    for size in sizes:
        for direction in ("forward", "backward"):
            arguments = [source_of(program).stem, str(size), "12345", f"candidate={candidate}"]
            done = subprocess.run(
                [executable, *arguments],
                env={"DIRECTION": direction},
                capture_output=True,
                text=True,
            )
            if done.returncode or "offloadlab check passed" not in done.stdout:
                said = (done.stdout + done.stderr).splitlines()[-1]
                found.append(f"{size} {direction}: exit {done.returncode}: {said}")
    return found


def edited(program, *changes):
    text = source_of(program).read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def test_no_cuda_file_is_left_out():
    assert set(PROGRAMS.rglob("*.cu")) == {HARNESS / "cuda/device.cu", *map(source_of, SIZES)}


@pytest.mark.parametrize("program", SIZES)
def test_every_candidate_gives_the_reference_answer(build, program):
    parameter = cuda_variant(program)[1].parameters.get("candidate")
    executable = build(program)
    for candidate in range(1, (parameter.largest if parameter else 1) + 1):
        assert failures(executable, program, SIZES[program], candidate) == []
    if parameter:
        refusal = f"the candidates are 1 to {parameter.largest}, not {parameter.largest + 1}"
        assert refusal in failures(executable, program, [3], parameter.largest + 1)[0]


def test_dot_is_right_where_each_thread_takes_many_elements(build):
    executable = build("stream", edited("stream", ("{256, 2048}", "{256, 3}")))
    assert failures(executable, "stream", [4 * 768, 7 * 768 + 5]) == []


def test_gpp_is_right_with_more_bands_than_threads(build):
    assert failures(build("gpp", edited("gpp", SMALL_BLOCKS)), "gpp", [256, 333]) == []


@pytest.mark.parametrize("program", [name for name in SIZES if name != "probe"])
def test_the_loss_of_any_barrier_is_caught(build, program):
    text = edited(program, SMALL_BLOCKS) if program == "gpp" else edited(program)
    assert BARRIER in text
    for barrier in re.finditer(re.escape(BARRIER), text):
        executable = build(program, text[: barrier.start()] + text[barrier.end() :])
        found = failures(executable, program, SIZES[program][-1:])
        assert any("check failed" in failure for failure in found), text[barrier.start() :]


@pytest.mark.parametrize(
    ("program", "old", "new", "said"),
    [
        ("stream", "if (i < n)", "if (i <= n)", "exit -11"),
        ("transpose", "left + lane < n)", "left + lane < n - 1)", "check failed"),
        ("laplace", "blocks_for(n - 2,", "blocks_for(n - 3,", "check failed"),
        ("gpp", "if (j < waves)", "if (j >= waves) return;", "only some threads"),
    ],
)
def test_a_wrong_edge_is_caught(build, program, old, new, said):
    executable = build(program, edited(program, (old, new)))
    assert said in failures(executable, program, SIZES[program][-1:])[0]
