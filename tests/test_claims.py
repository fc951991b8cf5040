import dataclasses
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offloadlab.analysis.claims import judge_claim
from offloadlab.analysis.estimates import Estimate, ratio, sample_flags, slowdown
from offloadlab.analysis.outcomes import Outcome
from offloadlab.config.load import load_config
from offloadlab.node.intervals import median_interval

BLANK = Outcome(
    *("id", "machine", "setget", "usm", "c", "clang", "llvm", "gpu", 10**9, "", "ok", "", ""),
    *("mapped", False, False, "19", "job"),
)


@pytest.fixture(scope="module")
def everything():
    return load_config({"study": "all", "site": "local"})


@pytest.fixture
def verdict(everything):
    return lambda name, *cases: judge_claim(everything.definitions.claims[name], list(cases))


def case(metric, value, spread=0.01, **fields):
    """Made-up numbers, for the verdicts' logic alone."""
    interval = None if spread is None else (value * (1 - spread), value * (1 + spread))
    better = "higher" if metric.endswith("bandwidth") else "lower"
    estimate = Estimate(value, interval, n=6, better=better)
    return dataclasses.replace(BLANK, **fields, metrics={metric: estimate})


@pytest.mark.parametrize(
    ("usm", "spread", "fields", "expected"),
    [
        (5, 0.01, {}, "holds"),
        (20, 0.01, {}, "differs"),
        # The medians' ratio is 10.5, but its interval reaches below 10.
        (9.5, 0.2, {}, "inconclusive"),
        (5, None, {}, "inconclusive"),
        (5, 0.01, {"device": "cpu-device"}, "not_tested"),
        (5, 0.01, {"size": 1000}, "not_tested"),
        (5, 0.01, {"parameters": "reuse=4"}, "not_tested"),
    ],
)
def test_a_verdict_comes_from_the_interval(verdict, usm, spread, fields, expected):
    judged = verdict(
        "usm-beats-implicit-maps",
        case("elapsed", 100, variant="implicit", **fields),
        case("elapsed", usm, spread, **fields),
    )
    assert judged.verdict == expected
    assert bool(judged.reason) == (expected == "not_tested") != bool(judged.measured)


@pytest.mark.parametrize(
    ("managed", "spread", "expected"),
    [
        (99, 0.01, "holds"),
        (100, 0.1, "inconclusive"),
        (80, 0.01, "differs"),
        (120, 0.01, "differs"),
    ],
)
def test_no_difference_must_be_shown_within_its_margin(verdict, managed, spread, expected):
    sides = [
        case("triad_bandwidth", value, spread, program="stream", variant=variant)
        for variant, value in (("simd", 100), ("managed", managed))
    ]
    assert verdict("stream-unaffected-by-managed-memory", *sides).verdict == expected


def test_a_claim_about_a_compiler_needs_that_compiler_on_both_sides(verdict):
    def triad(variant, value, family):
        names = {"family": family, "toolchain": family}
        return case("triad_bandwidth", value, program="stream", variant=variant, **names)

    clang = [triad("simd", 900, "llvm"), triad("parallel-for", 200, "llvm")]
    judged = verdict("gcc-needs-simd", *clang)
    assert (judged.verdict, "under gcc" in judged.reason) == ("not_tested", True)
    assert verdict("gcc-needs-simd", *clang, triad("simd", 900, "gcc")).verdict == "not_tested"
    gcc = [triad("simd", 900, "gcc"), triad("parallel-for", 850, "gcc")]
    assert verdict("gcc-needs-simd", *clang, *gcc).verdict == "differs"


@pytest.mark.parametrize(
    ("cray_times", "expected"),
    [
        ([1] * 6 + [9], "holds"),
        ([1] * 5 + [9] * 2, "differs"),
        ([1] * 5 + [2, 9], "inconclusive"),
        # The missing programs could go either way.
        ([1] * 3, "inconclusive"),
    ],
)
def test_six_of_seven_is_counted_against_the_best_rival(verdict, cray_times, expected):
    programs = ["stencil", "lbm", "mriq", "ep", "cg", "sp", "bt"]
    cases = [
        case("solve", time, program=program, variant="mapped", family=family, toolchain=family)
        for program, cray in zip(programs, cray_times, strict=False)
        for family, time in (("cray", cray), ("llvm", 2), ("gcc", 50))
    ]
    assert verdict("cray-fastest-in-six-of-seven", *cases).verdict == expected


def test_a_wrong_answer_is_evidence_and_a_crash_is_not(verdict):
    def on_host(status, program):
        fields = {"program": program, "variant": "host-if-false", "device": "host"}
        return dataclasses.replace(BLANK, status=status, **fields)

    verdicts = [
        verdict(
            "target-sometimes-wrong-on-host", on_host(status, "laplace"), on_host("ok", "stream")
        )
        for status in ("wrong_answer", "ok", "crashed")
    ]
    assert [each.verdict for each in verdicts] == ["holds", "differs", "inconclusive"]


def test_claims_and_figures_name_only_what_the_programs_have(everything):
    definitions = everything.definitions
    assert len(definitions.claims) >= 20

    def variants(programs):
        return {name for program in programs for name in everything.programs[program].variants}

    for claim in definitions.claims.values():
        for test in claim.tests:
            for side in filter(None, (test.of, test.over)):
                assert set(side.variant) <= variants(test.program)
                assert set(side.family or ()) <= everything.families.keys()
    for figure in definitions.figures.values():
        assert set(figure.variants or ()) <= variants(figure.program)


def measured(values):
    return Estimate(statistics.median(values), median_interval(values), n=len(values))


@pytest.mark.parametrize("counts", [(6, 6), (6, 48), (12, 24), (48, 48)])
def test_a_ratios_interval_covers_the_true_ratio_of_skewed_unequal_sides(counts):
    rng, trials = random.Random(7), 1000
    covered = 0
    for _ in range(trials):
        top = measured([3 * rng.lognormvariate(0, 0.5) for _ in range(counts[0])])
        bottom = measured([2 * rng.lognormvariate(0, 0.1) for _ in range(counts[1])])
        low, high = ratio(top, bottom).interval
        covered += low <= 1.5 <= high
    assert covered / trials >= 0.94


SAMPLES = st.lists(st.floats(1e-6, 1e6), min_size=6, max_size=20).map(measured)


@given(SAMPLES, SAMPLES)
def test_a_ratio_turned_over_is_its_reciprocal_and_a_rate_counts_as_a_time(first, second):
    forward, back = ratio(first, second), ratio(second, first)
    assert forward.interval[0] <= forward.value <= forward.interval[1]
    assert [1 / each for each in reversed(back.interval)] == pytest.approx(list(forward.interval))
    assert slowdown(dataclasses.replace(first, better="higher"), second) == back


def test_noise_drift_and_too_few_samples_are_flagged():
    def flags(values):
        return sample_flags(values, median_interval(values))

    assert flags([1, 1.01, 1]) == {"few_samples"}
    assert flags([1, 1.5, 0.7, 1.3, 0.8, 1]) == {"noisy"}
    assert flags([1 + 0.01 * step for step in range(12)]) == {"drift"}
    assert flags([1 + 0.0001 * step for step in range(12)]) == set()
    rng = random.Random(3)
    steady = ([rng.gauss(1, 0.05) for _ in range(12)] for _ in range(1000))
    assert sum("drift" in flags(values) for values in steady) <= 20
