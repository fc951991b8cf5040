description: Jacobi sweeps of Laplace's equation, with a max reduction, a sum reduction and none
size_counts: rows of a square grid of doubles
largest_size: 1000000
drivers: {c: c/main.c, fortran: fortran/main.F90, cuda: c/main.c}
metrics:
  max_bandwidth: {description: "steady sweeps that find the largest change"}
  sum_bandwidth: {description: "steady sweeps that add up the squared changes"}
  none_bandwidth: {description: "steady sweeps with no reduction"}
variants:
  combined:
    description: teams distribute parallel for simd, over two collapsed loops
    sources: &combined {c: c/combined.c, fortran: fortran/combined.F90}
  usm:
    description: the combined source, with system allocations shared
    memory: usm
    sources: *combined
  managed:
    description: the combined source, on managed allocations
    memory: managed
    sources: *combined
  zero-copy:
    description: the combined source, on pinned host memory that the device reads in place
    memory: zero-copy
    sources: *combined
  openacc:
    description: OpenACC's parallel loop, over two collapsed loops
    model: openacc
    sources: {c: c/openacc.c, fortran: fortran/openacc.F90}
  tuned:
    description: a strip of rows for each thread, and the compiler's flags for flat loops
    tuning: flat-loops
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: "its depth, geometry and schedule", default: 1, largest: 8}
    sources: {c: c/tuned.c}
  cuda:
    description: CUDA kernels, with a strip of rows for each thread
    parameters:
      candidate: {description: "its strips and geometry", default: 1, largest: 6}
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: cuda/cuda.cu}
  device-memcpy:
    description: the driver's device-to-device copy
    standalone: true
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: c/memcpy.c}
    metrics: {memcpy_bandwidth: {description: steady passes of the copy}}
  host-parallel-for:
    description: parallel for, with no target region
    runs_on_host: true
    defines: [HOST_ROUTE]
    sources: {c: c/host_parallel_for.c}
  host-if-false:
    description: the combined construct, kept on the host by an if clause
    runs_on_host: true
    defines: [HOST_ROUTE]
    sources: {c: c/host_if_false.c}
  host-disabled:
    description: the combined source, kept on the host by OMP_TARGET_OFFLOAD=DISABLED
    runs_on_host: true
    env: {OMP_TARGET_OFFLOAD: DISABLED}
    sources: {c: c/combined.c}
  host-metadirective:
    description: a metadirective that chooses parallel for on the host
    runs_on_host: true
    defines: [HOST_ROUTE]
    sources: {c: c/host_metadirective.c}
