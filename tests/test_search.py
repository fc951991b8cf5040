"""A sweep's short search, and claims about its winner."""

from collections import Counter

import pytest
from lab import edit, words_of

from offloadlab.config.load import load_config
from offloadlab.errors import InputError
from offloadlab.node.bench import Bench
from offloadlab.plan.plans import make_plans

# Candidate 2 adds fastest, then 4, and 3 sums fastest. Each launch is added to the file LAUNCHES.
# The candidate FAILS crashes, from its launch number FROM on.
RACE = r"""
#include "harness.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
  read_arguments(argc, argv);
  start_device();
  const int own = parameter("candidate"), add[] = {10, 47, 20, 30}, sum[] = {10, 20, 47, 30};
  FILE *log = fopen(getenv("LAUNCHES"), "a+");
  int earlier = 0;
  for (int seen; fscanf(log, "%d", &seen) == 1;)
    earlier += seen == own;
  fprintf(log, "%d\n", own);
  fclose(log);
  if (getenv("FAILS") && own == atoi(getenv("FAILS")) && earlier + 1 >= atoi(getenv("FROM")))
    abort();
  if (getenv("HANGS") && own == atoi(getenv("HANGS")))
    pause();
  report_value("add", add[own - 1], "points/s");
  report_value("sum", sum[own - 1], "points/s");
  report_value("process", getpid(), "id");
  report_check(0, 1);
}
"""
SEARCH = {"parameters": {"candidate": [1, 2, 3, 4]}, "best": True, "search_samples": 1}


@pytest.fixture
def race(lab, monkeypatch):
    lab.write("programs/race/race.c", RACE)
    program = {
        "metrics": {"add": {}, "sum": {}},
        "parameters": {"candidate": {"description": "a number", "default": 1}},
        "variants": {"tuned": {"standalone": True, "sources": {"c": "race.c"}}},
    }
    lab.write("programs/race/program.yaml", program)
    lab.site()
    sweeps = {metric: SEARCH | {"metric": metric} for metric in ("add", "sum")}
    lab.study({"race": {"sizes": 5, "sweeps": sweeps}}, max_samples=6)
    lab.env["LAUNCHES"] = str(lab.folder / "launches")
    monkeypatch.setenv("LAUNCHES", lab.env["LAUNCHES"])


def picks(records):
    own = (records[f"race.tuned.c.gcc.5.best-{metric}"] for metric in ("add", "sum"))
    return [(it["status"], it["case"]["arguments"]["candidate"], len(it["samples"])) for it in own]


def test_each_metric_gets_its_own_winner_from_one_launch_a_candidate(lab, race, measure):
    records = measure()
    assert picks(records) == [("ok", 2, 6), ("ok", 3, 6)]
    launches = (lab.folder / "launches").read_text().split()
    # One discarded launch for the whole search. Then the default and both winners take turns.
    assert set(launches[:5]) == set("1234")
    assert Counter(launches[5:]) == {"1": 7, "2": 7, "3": 7}
    assert set(launches[-3:]) == set("123")
    samples = [each for record in records.values() for each in record["samples"]]
    assert len({each["metrics"]["process"] for each in samples}) == len(samples) == 4 + 3 * 6
    assert all(record["launched"] and record["units"]["add"] for record in records.values())


@pytest.mark.parametrize("from_launch", [1, 3, 6], ids=["searched", "discarded", "sampled"])
def test_a_winner_that_fails_gives_way_to_the_runner_up(race, measure, monkeypatch, from_launch):
    monkeypatch.setenv("FAILS", "2")
    monkeypatch.setenv("FROM", str(from_launch))
    records = measure()
    assert picks(records) == [("ok", 4, 6), ("ok", 3, 6)]
    failed = [name for name, record in records.items() if record["status"] != "ok"]
    assert failed == ["race.tuned.c.gcc.5.candidate=2"]


def test_a_candidate_that_outlasts_a_kits_patience_costs_no_other(race, measure, monkeypatch):
    launch = Bench.launch

    def impatient(bench, case, *rest):
        bench.longest_launch = 0.1 if case["arguments"]["candidate"] == 2 else 300_000
        return launch(bench, case, *rest)

    monkeypatch.setattr(Bench, "launch", impatient)
    monkeypatch.setenv("HANGS", "2")
    records = measure()
    assert records["race.tuned.c.gcc.5.candidate=2"]["status"] == "not_run"
    assert picks(records) == [("ok", 4, 6), ("ok", 3, 6)]


def test_a_claim_judges_the_winner_that_it_names(lab, race):
    def claim(**side):
        test = {"program": "race", "device": "host", "metric": "add", "at_least": 3}
        sides = {"of": {"variant": "tuned", **side}, "over": {"variant": "tuned"}}
        about = dict.fromkeys(("statement", "citation", "hardware", "published"), "a test")
        return about | {"experiment": "same", "tests": test | sides}

    lab.write("config/claims.yaml", {"a": claim(best="add"), "b": claim(best="sum"), "c": claim()})
    lab.tabulate()
    assert [(row["verdict"], row["measured"]) for row in lab.table("claims")] == [
        ("holds", "race, tuned, gcc, c, candidate=2 pick=best: 4.7 times"),
        ("differs", "race, tuned, gcc, c, candidate=3 pick=best: 2 times"),
        ("not_tested", ""),
    ]


def test_a_variant_that_is_only_searched_is_drawn_with_each_panels_winner(lab, race):
    edit(lab.folder / "programs/race/program.yaml", "  tuned:\n", "  plain: &own\n")
    with (lab.folder / "programs/race/program.yaml").open("a") as file:
        file.write("  tuned: *own\n")
    sweeps = {name: SEARCH | {"metric": name, "variants": "tuned"} for name in ("add", "sum")}
    lab.study({"race": {"sizes": 5, "variants": "plain", "sweeps": sweeps}})
    lab.run("results/test/figures/race.svg")
    bars = words_of(lab.results / "figures/race.svg").split()
    assert ("tuned" in bars, bars.count("47")) == (True, 2)
    line = words_of(lab.results / "figures/sweep-race-sum.svg")
    assert "Best, measured again: candidate=3, 47 points/s" in line


def test_a_point_of_a_full_sweep_is_not_cut_short_by_a_search(lab, race):
    sweeps = {"line": {"parameters": {"candidate": [1, 2]}}, "search": SEARCH}
    lab.study({"race": {"sizes": 5, "sweeps": sweeps}})
    searched = make_plans(load_config({}))["race"]["search_samples"]
    assert searched == {f"race.tuned.c.gcc.5.candidate={number}": 1 for number in (3, 4)}


def test_a_search_needs_a_best(lab, race):
    lab.study({"race": {"sizes": 5, "sweeps": {"search": SEARCH | {"best": False}}}})
    with pytest.raises(InputError, match="search_samples: it needs `best: true`"):
        load_config({})
