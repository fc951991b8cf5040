"""The tuned variants' candidates: their answers, their GPU code, and what they ask of a driver."""

import itertools
import re
import subprocess
from collections import Counter

import pytest
from lab import CLANG_CPU, GCC_HOST, ROOT, edit
from mock_gpu import CLANG_GPU, GCC_GPU

from offloadlab.config.load import load_config
from offloadlab.errors import InputError
from offloadlab.locations import FETCHED
from offloadlab.node.build import build_plan
from offloadlab.plan.plans import make_plans

PROGRAMS = ROOT / "src/programs"
# Nothing but a rest, whole blocks or tiles alone, and both.
SIZES = {
    ("stream", "tuned"): [1, 1024, 5003],
    ("laplace", "tuned"): [3, 34, 77],
    ("transpose", "tuned"): [1, 256, 291],
    ("transpose", "tuned-tile"): [1, 64, 157],
    ("gpp", "tuned"): [1, 256, 333],
}
CLANG = CLANG_CPU | {"languages": ["c", "cpp"]}
AS_ON_NVIDIA = {"flags": ["-DGPU_NVIDIA"]}


def build(lab, program, variant, toolchain, language="c"):
    """The executable, and how many candidates program.yaml says that it has."""
    lab.site({"only": toolchain}, gpu={"arch": "sm_90"})
    language = "cpp" if program == "gpp" else language
    lab.study({program: {"sizes": 3, "variants": variant, "languages": language}})
    config = load_config({})
    (built,) = build_plan(make_plans(config)[program], lab.folder, 1)["builds"].values()
    assert built["status"] == "ok", built["log"]
    count = config.programs[program].variants[variant].parameters["candidate"].largest
    return lab.folder / built["executable"], count


def launch(lab, executable, variant, size, candidate, env=None):
    arguments = [variant.replace("-", "_"), str(size), "77", f"candidate={candidate}", "reuse=2"]
    env = lab.env | {"OMP_NUM_THREADS": "3"} | (env or {})
    done = subprocess.run([executable, *arguments], env=env, capture_output=True, text=True)
    return done.stdout + done.stderr


def check_every_candidate(lab, executable, count, variant, sizes, env=None):
    for size, candidate in itertools.product(sizes, range(1, count + 1)):
        said = launch(lab, executable, variant, size, candidate, env)
        assert "offloadlab check passed" in said, (size, candidate)
    refusal = f"the candidates are 1 to {count}, not {count + 1}"
    assert refusal in launch(lab, executable, variant, 3, count + 1, env)


@pytest.mark.parametrize(
    "toolchain",
    [CLANG, CLANG | AS_ON_NVIDIA, GCC_HOST | AS_ON_NVIDIA],
    ids=["cpu-device", "clang-gpu-shape", "gcc-gpu-shape"],
)
@pytest.mark.parametrize(("program", "variant"), SIZES)
def test_every_candidate_is_right(lab, program, variant, toolchain):
    executable, count = build(lab, program, variant, toolchain)
    check_every_candidate(lab, executable, count, variant, SIZES[program, variant])


def test_interleaved_workers_take_several_steps_each(lab):
    executable, _ = build(lab, "stream", "tuned", GCC_HOST | AS_ON_NVIDIA)
    steps_of_all_workers = 1024 * 32 * 8
    assert "check passed" in launch(lab, executable, "tuned", 2 * steps_of_all_workers + 999, 3)


def test_every_fortran_candidate_is_right(lab):
    executable, count = build(lab, "stream", "tuned", GCC_HOST | AS_ON_NVIDIA, "fortran")
    check_every_candidate(lab, executable, count, "tuned", [1, 5003])


def test_every_pipelined_candidate_is_right(lab):
    executable, count = build(lab, "setget", "pipelined", CLANG)
    env = {"LIBOMP_USE_HIDDEN_HELPER_TASK": "0"}
    check_every_candidate(lab, executable, count, "pipelined", [1, 128, 1001], env)


def test_a_candidate_out_of_range_is_refused_before_anything_is_built(lab):
    lab.site()
    sweep = {"variants": "tuned", "parameters": {"candidate": [1, 9]}}
    lab.study({"stream": {"sizes": 1, "sweeps": {"search": sweep}}})
    with pytest.raises(InputError, match="candidate: the variant tuned takes 1 to 8, not 9"):
        load_config({})
    edit(lab.copy_program("stream") / "program.yaml", "default: 1,", "default: 9,")
    with pytest.raises(InputError, match="its default, 9, is more than its largest value"):
        load_config({})


@pytest.mark.parametrize(
    ("toolchain", "triads", "dots"),
    [
        (CLANG_GPU, {1: (2048, 256), 6: (1024, 256)}, {1: (792, 256), 6: (528, 256)}),
        (GCC_GPU, {1: (1024, 32), 6: (528, 32)}, {1: (1024, 32), 6: (528, 32)}),
    ],
    ids=["clang", "gcc"],
)
def test_a_gpu_gets_the_geometry_of_the_candidate(lab, mock_gpu, toolchain, triads, dots):
    executable, _ = build(lab, "stream", "tuned", toolchain)
    for candidate in triads:
        launch(lab, executable, "tuned", 2**21, candidate, mock_gpu.env)
        last_two = [(call["teams"], call["threads"]) for call in mock_gpu.calls("launch")[-2:]]
        assert last_two == [triads[candidate], dots[candidate]]


def distribute_schedules(source):
    """What Clang's GPU code asks of its runtime for each `distribute` loop in a file."""
    compiler = "clang++" if source.endswith(".cpp") else "clang"
    command = [FETCHED / "bin" / compiler, "-fopenmp", "--offload-arch=sm_90", "-DGPU_NVIDIA"]
    command += ["--offload-device-only", "-nogpulib", "-S", "-emit-llvm", "-o", "-"]
    command += [f"-I{PROGRAMS}/harness/c", PROGRAMS / source]
    code = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    # The numbers are those of kmp_sched_t in LLVM's device runtime.
    names = {"91": "many chunks a team", "92": "one chunk a team"}
    calls = re.findall(r"call void @__kmpc_distribute_static_init\w*\([^,]*,[^,]*, i32 (\d+)", code)
    return Counter(names[number] for number in calls)


def test_under_clang_a_team_reduces_once():
    """Clang's reduction stands inside the loop over a team's chunks."""
    assert distribute_schedules("stream/c/tuned.c") == {"one chunk a team": 5 * 4}
    assert distribute_schedules("laplace/c/tuned.c") == {"one chunk a team": 3 * 3}
    # gpp's first kernel only packs the bands.
    gpp = {"many chunks a team": 1, "one chunk a team": 3}
    assert distribute_schedules("gpp/cpp/tuned.cpp") == gpp


def test_clangs_tuned_tile_is_in_shared_memory(lab):
    keeping_ptx = CLANG_GPU | {"flags": ["-Wl,--save-temps"]}
    executable, _ = build(lab, "transpose", "tuned-tile", keeping_ptx)
    (ptx,) = executable.parent.glob("*.sm_90.s")
    kernels = re.findall(r"\.entry \S+_tuned_.*?\n}\n", ptx.read_text(), re.DOTALL)
    assert len(kernels) == 3
    for kernel in kernels:
        assert "st.shared.f64" in kernel
        assert "ld.shared.f64" in kernel
        assert not re.search(r"\bcall\b|\.local\b", kernel)


def test_no_copy_of_the_pipeline_waits_for_another_chunk(lab, mock_gpu):
    executable, _ = build(lab, "setget", "pipelined", CLANG_GPU)
    launch(lab, executable, "pipelined", 16_000, 1, mock_gpu.env)
    copies = [call for call in mock_gpu.calls("h2d", "d2h") if call["bytes"] == 4000]
    order = [call["call"] for call in copies]
    assert (order.count("h2d"), order.count("d2h")) == (16, 16)
    assert "d2h" in order[:5]
    # The default stream would take them one at a time, and so would an event that they share.
    assert all(call["stream"] for call in copies)
    assert mock_gpu.calls("record", "wait") == []


def test_no_array_is_copied_onto_itself(lab, measure, mock_gpu):
    lab.site({"gpu": mock_gpu.toolchain(GCC_GPU)})
    lab.study({"derived-types": {"sizes": 1, "variants": ["managed", "zero-copy"]}})
    # Both reach their check, which fails since the mock runs no kernel.
    assert [record["status"] for record in measure().values()] == ["wrong_answer"] * 2
    assert len(mock_gpu.calls("launch")) == 2 * 2
    assert max(call["bytes"] for call in mock_gpu.calls("h2d", "d2h")) < 8 * 8192
