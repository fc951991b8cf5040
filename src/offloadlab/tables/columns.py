"""Which tables there are, and their columns."""

CASE = [
    "case_id",
    "machine",
    "program",
    "variant",
    "language",
    "toolchain",
    "device",
    "size",
    "parameters",
]

_OF_CASES = {
    "cases": "status reason trace_status trace_reason memory tuned compiler_version samples"
    " stopped jobs shared_node log family offload_proof checked serial",
    "summary": "metric unit n median ci_low ci_high stopped jobs shared_node better flags",
    "transfers": "h2d_count h2d_bytes d2h_count d2h_bytes kernel_launches migrated_bytes"
    " payload_h2d_count payload_h2d_bytes payload_d2h_count payload_d2h_bytes"
    " descriptor_h2d_count descriptor_h2d_bytes descriptor_d2h_count descriptor_d2h_bytes",
    "advice": "kind variable file line bytes condition advice",
    "samples": "number job shared_node metric unit value",
    "provenance": "job started node job_id gpu gpu_arch gpu_driver gpu_driver_api gpu_clock_mhz"
    " gpu_memory_clock_mhz gpu_paging gpu_peak_gb_per_second cpu architecture kernel page_bytes"
    " huge_pages cpus numa_node modules compiler compiler_path build_commands command"
    " environment cpu_cache_bytes gpu_cache_bytes",
    "ratios": "comparison against metric slowdown ci_low ci_high flags",
    "crossovers": "sweep comparison against metric axis pays_from finding flags",
}
_OTHERS = {
    "claims": "claim machine published measured verdict reason flags statement test experiment"
    " hardware citation",
}
COLUMNS = {
    **{name: [*CASE, *own.split()] for name, own in _OF_CASES.items()},
    **{name: own.split() for name, own in _OTHERS.items()},
}
