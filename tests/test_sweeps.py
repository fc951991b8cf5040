import pytest
from lab import GCC_HOST, words_of

from offloadlab.analysis.crossovers import crossovers
from offloadlab.analysis.estimates import Estimate
from offloadlab.analysis.outcomes import Outcome
from offloadlab.analysis.ratios import Ratio
from offloadlab.config.load import load_config
from offloadlab.config.study import Sweep
from offloadlab.errors import InputError
from offloadlab.plan.plans import make_plans

# Its score peaks at 8 teams of 2 threads, and it crashes with 64 teams.
HILL = """
#include "harness.h"
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
  read_arguments(argc, argv);
  start_device();
  const int64_t teams = parameter("teams"), threads = parameter("threads");
  if (teams == 64) abort();
  report_value("score", 100 - labs(teams - 8) - labs(threads - 2), "points/s");
  report_value("process", getpid(), "id");
  report_check(0, 1);
}
"""
GRID = {"teams": [1, 8, 64], "threads": [2, 4]}


@pytest.fixture
def hill(lab):
    lab.write("programs/hill/hill.c", HILL)
    parameter = {"description": "a count", "default": 3}
    program = {
        "metrics": {"score": {}},
        "parameters": {"teams": parameter, "threads": parameter},
        "variants": {"only": {"standalone": True, "sources": {"c": "hill.c"}}},
    }
    lab.write("programs/hill/program.yaml", program)
    lab.site()
    return lambda **sweeps: lab.study({"hill": {"sizes": 5, "sweeps": sweeps}}, max_samples=6)


def test_the_best_geometry_is_measured_afresh_and_drawn(lab, hill):
    hill(grid={"parameters": GRID, "best": True}, line={"parameters": {"teams": [2, 4, 16]}})
    lab.run("results/test/figures/sweep-hill-grid.svg")
    cases = lab.by("parameters")
    assert cases["teams=64 threads=2"]["status"] == "crashed"
    assert cases["teams=8 threads=2 pick=best"]["case_id"] == "hill.only.c.gcc.5.best-grid"
    scores = {
        row["parameters"]: row["median"] for row in lab.table("summary") if row["metric"] == "score"
    }
    assert (scores[""], scores["teams=16"]) == ("94.0", "91.0")
    assert scores["teams=8 threads=2 pick=best"] == "100.0"
    processes = [row["value"] for row in lab.table("samples") if row["metric"] == "process"]
    assert len(set(processes)) == len(processes) == 6 * len(scores)
    grid = words_of(lab.results / "figures/sweep-hill-grid.svg")
    assert "Best, measured again: teams=8 threads=2, 100 points/s" in grid
    assert "crashed" in grid
    assert "only, gcc (host)" in words_of(lab.results / "figures/sweep-hill-line.svg")

    before = lab.launches("hill")
    lab.tabulate("--config", "redo=failed")
    again = {launch["case_id"] for launch in lab.launches("hill")[len(before) :]}
    assert again == {f"hill.only.c.gcc.5.teams=64.threads={threads}" for threads in (2, 4)}


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"parameters": {"team": 1}}, "has no `team`. Did you mean `teams`"),
        ({"variants": "only"}, "it sweeps nothing"),
        ({"sizes": 1, "best": True}, "needs `parameters`"),
        ({"parameters": GRID, "best": True, "metric": "scor"}, "Did you mean `score`"),
        ({"parameters": {name: list(range(1, 2000)) for name in GRID}}, "the limit is 20000"),
    ],
)
def test_a_wrong_sweep_is_refused_by_name(hill, sweep, message):
    hill(bad=sweep)
    with pytest.raises(InputError, match=message):
        make_plans(load_config({}))


def test_the_cpu_can_have_sizes_of_its_own_and_stay_out_of_a_sweep(lab):
    lab.site({"cpu": GCC_HOST, "gpu": GCC_HOST | {"device": "gpu"}})
    chosen = {
        "sizes": 1000,
        "cpu_sizes": 10,
        "languages": "c",
        "variants": ["simd", "host-if-false"],
        "sweeps": {"size": {"variants": "loop", "devices": "gpu", "sizes": 77}},
    }
    lab.study({"stream": chosen})
    assert {case["case_id"] for case in make_plans(load_config({}))["stream"]["cases"]} == {
        "stream.simd.c.cpu.10",
        "stream.simd.c.gpu.1000",
        "stream.host-if-false.c.cpu.10",
        "stream.host-if-false.c.gpu.10",
        "stream.loop.c.gpu.77",
    }


FASTER, LEVEL, SLOWER = (0.5, 0.9), (0.9, 1.1), (1.1, 2)


@pytest.mark.parametrize(
    ("intervals", "pays_from", "words"),
    [
        ([SLOWER, LEVEL, FASTER, FASTER], 3, "beats resident from size 3"),
        # A win at a small size that is lost again is no crossover.
        ([FASTER, SLOWER, FASTER], 3, "from size 3"),
        ([FASTER, FASTER, SLOWER], None, "still behind"),
        ([FASTER, LEVEL], None, "cannot be told from"),
        ([FASTER, None], None, "cannot be told from"),
    ],
)
def test_a_crossover_is_where_the_lead_begins_for_good(intervals, pays_from, words):
    def case(variant, size):
        named = ("id", "machine", "setget", variant, "c", "clang", "llvm", "gpu", size, "", "ok")
        return Outcome(*named, "", "", "usm", False, False, "19", "job")

    ratios = [
        Ratio("memory", case("usm", size), case("resident", size), "time", Estimate(1, interval))
        for size, interval in enumerate(intervals, start=1)
    ]
    (found,) = crossovers(ratios, Sweep(variants="usm", sizes=[1, 2, 3, 4], metric="time"))
    assert found.pays_from == pays_from
    assert words in str(found)
