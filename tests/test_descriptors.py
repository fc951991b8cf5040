"""Descriptors among payload of the same sizes, and the names that ifx and Flang make up."""

from hypothesis import given
from hypothesis import strategies as st

from offloadlab.advice.advise import advise
from offloadlab.node.spellings import read_spellings
from offloadlab.traces.logs import read_text

UPLOAD = (
    "omptarget device 0 info: Copying data from host to device, "
    "HstPtr={:#018x}, TgtPtr={:#018x}, Size={}, Name={}\n"
)
LAUNCH = "omptarget device 0 info: Launching kernel __omp_offloading_1_2_MAIN___l3 with 1 blocks\n"


def uploads_of(style, rank, size, host, device):
    """Each as (role, host address, device address, bytes)."""
    whole = 24 * rank + (24 if "flang" in style else 48)
    array = ("payload", host + 4096, device + 4096, size)
    descriptor = ("descriptor", host, device, whole)
    bounds = ("descriptor", host + 8, device + 8, whole - 8)
    pointer, attachment = ("descriptor", host, device, 8), ("attachment", 0x10, device, 8)
    return {
        "plain": [("payload", host, device, size)],
        "flang": [bounds, pointer, array, attachment],
        "flang component": [descriptor, pointer, array, attachment],
        "flang unallocated": [bounds, pointer],
        "ifx": [array, descriptor, attachment],
        "ifx component": [array, attachment, bounds],
        "ifx 2026": [array, descriptor, ("attachment", 0x10, device, whole)],
    }[style]


STYLES = [
    "plain",
    "flang",
    "flang component",
    "flang unallocated",
    "ifx",
    "ifx component",
    "ifx 2026",
]
SIZES = st.sampled_from([8, 40, 48, 64, 72, 88, 96, 4000])
KERNEL = st.lists(st.tuples(st.sampled_from(STYLES), st.integers(1, 7), SIZES), max_size=5)


@given(st.lists(KERNEL, min_size=1, max_size=4))
def test_roles_follow_from_addresses_though_each_kernel_reuses_the_devices_memory(kernels):
    log, roles, host = "", [], 1 << 40
    for variables in kernels:
        for slot, variable in enumerate(variables):
            host += 1 << 20
            for role, *copy in uploads_of(*variable, host, (slot + 1) << 14):
                log += UPLOAD.format(*copy, "unknown")
                roles.append(role)
        log += LAUNCH
    events = read_text(log).events.to_pylist()
    assert [each["role"] for each in events if each["kind"] == "copy"] == roles


@given(
    st.from_regex(r"[a-z][a-z\d_]{0,6}(_data|_dv|_attach|_)?", fullmatch=True),
    st.sampled_from(["{U}", "run_${U}", "run${U}", "inner${U}$_12", "module_mp_wsm_mp_{l}_"]),
    st.sampled_from(["", "_data", "_pointee"]),
)
def test_any_name_comes_back_from_ifxs_form_of_it(name, form, ending):
    logged = form.format(U=name.upper(), l=name) + ending
    trace = read_text(UPLOAD.format(1, 2, 4000, logged) + LAUNCH)
    assert trace.events["variable"][0].as_py() == name


def test_the_source_is_read_only_at_a_declared_name_or_a_whole_item_of_a_clause(tmp_path):
    source = tmp_path / "a.F90"
    lines = [
        "real(kind=8), allocatable :: One(:), & ! a comment",
        "  & two(:, :)",
        "three = one(::2) + four",
        "!$OMP target map(M % Fine(k + 1)%u(1:size(x)), five) map(six% &",
    ]
    source.write_text("\n".join(lines))

    def at(line, word):
        return f"{line};{lines[line - 1].index(word) + 1};;"

    flang, ifx = f";{source};unknown;", ";U_data;a.F90;"
    expected = {
        flang + at(1, "One"): "one",
        flang + at(2, "two"): "two",
        ifx + at(4, "M %"): "m%fine(k+1)%u(1:size(x))",
        ifx + at(4, "five"): "five",
    }
    others = [flang + at(1, "allocatable"), flang + at(1, "ne"), flang + at(3, "three")]
    others += [flang + at(3, "four"), flang + "9;1;;", f";{tmp_path};unknown;1;1;;"]
    others += [ifx + at(3, "four"), ifx + at(4, "six"), ifx + at(4, "ive")]
    assert read_spellings([*expected, *others]) == expected


def test_a_program_in_two_languages_is_advised_in_each_kernels_own():
    says = "omptarget --> "
    log = "".join(
        f"{says}Entering target region for device 0\n"
        f"{says}Entry  0: Base={host}, Begin={host}, Size=4000, Type=0x23, Name={name}\n"
        f"{says}Moving 4000 bytes (hst:{host}) -> (tgt:0x9000)\n"
        f"{says}Launching target execution __omp_offloading_1_2_{function}_l3 with pointer\n"
        f"{says}Moving 4000 bytes (tgt:0x9000) -> (hst:{host})\n"
        for function, name, host in [("m_mp_f_", "B_data", "0x1000"), ("_Z1g", "c[0:n]", "0x3000")]
        * 3
    )
    trace = read_text(log)
    assert trace.language is None
    advice = {each.variable: each.advice for each in advise(trace).findings}
    assert "`!$omp target enter data map(to: b)`" in advice["b"]
    assert "`#pragma omp target enter data map(to: c[0:n])`" in advice["c"]
