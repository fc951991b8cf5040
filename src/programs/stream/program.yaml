description: Memory bandwidth of copy, scale, add, triad and dot on arrays that stay on the device
size_counts: doubles in each of three arrays
drivers: {c: c/main.c, fortran: fortran/main.F90, cuda: c/main.c}
metrics:
  copy_bandwidth: {description: "steady passes of c = a"}
  scale_bandwidth: {description: "steady passes of b = s c"}
  add_bandwidth: {description: "steady passes of c = a + b"}
  triad_bandwidth: {description: "steady passes of a = b + s c"}
  dot_bandwidth: {description: "steady passes of the sum of a b"}
variants:
  parallel-for:
    description: teams distribute parallel for
    sources: {c: c/parallel_for.c, fortran: fortran/parallel_for.F90}
  simd:
    description: teams distribute parallel for simd
    sources: &simd {c: c/simd.c, fortran: fortran/simd.F90}
  loop:
    description: teams loop
    sources: {c: c/loop.c, fortran: fortran/loop.F90}
  usm: {description: "the simd source, with system allocations shared", memory: usm, sources: *simd}
  managed: {description: "the simd source, on managed allocations", memory: managed, sources: *simd}
  zero-copy:
    description: the simd source, on pinned host memory that the device reads in place
    memory: zero-copy
    sources: *simd
  geometry:
    description: the simd loops, with num_teams and thread_limit clauses
    parameters:
      teams: {description: the value of num_teams, default: 256}
      threads: {description: the value of thread_limit, default: 256}
    sources: {c: c/geometry.c, fortran: fortran/geometry.F90}
  openacc:
    description: OpenACC's parallel loop
    model: openacc
    sources: {c: c/openacc.c, fortran: fortran/openacc.F90}
  tuned:
    description: several loads in flight, and the compiler's flags for flat loops
    tuning: flat-loops
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: "its depth, geometry and schedule", default: 1, largest: 8}
    sources: {c: c/tuned.c, fortran: fortran/tuned.F90}
  cuda:
    description: CUDA kernels
    parameters:
      candidate: {description: "its geometry", default: 1, largest: 4}
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: cuda/cuda.cu}
  device-memcpy:
    description: the driver's device-to-device copy
    standalone: true
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: c/memcpy.c}
    metrics: &memcpy {memcpy_bandwidth: {description: steady passes of the copy}}
  host-memcpy:
    description: memcpy on every host thread
    standalone: true
    devices: [host]
    sources: {c: c/memcpy.c}
    metrics: *memcpy
  host-parallel-for:
    description: parallel for, with no target region
    runs_on_host: true
    defines: [HOST_ROUTE]
    sources: {c: c/host_parallel_for.c}
  host-if-false:
    description: the simd variant's construct, kept on the host by an if clause
    runs_on_host: true
    defines: [HOST_ROUTE]
    sources: {c: c/host_if_false.c}
  host-disabled:
    description: the simd source, kept on the host by OMP_TARGET_OFFLOAD=DISABLED
    runs_on_host: true
    env: {OMP_TARGET_OFFLOAD: DISABLED}
    sources: {c: c/simd.c}
  host-metadirective:
    description: a metadirective that chooses parallel for on the host
    runs_on_host: true
    defines: [HOST_ROUTE]
    sources: {c: c/host_metadirective.c}
