description: Transpose a square matrix that stays on the device
size_counts: rows of a square matrix of doubles
largest_size: 2000000
drivers: {c: c/main.c, fortran: fortran/main.F90, cuda: c/main.c}
metrics:
  transpose_bandwidth: {description: "steady passes, counting one read and one write of the matrix"}
variants:
  naive:
    description: two collapsed loops
    sources: &naive {c: c/naive.c, fortran: fortran/naive.F90}
  tiled:
    description: one 32 by 32 tile for each team
    sources: {c: c/tiled.c, fortran: fortran/tiled.F90}
  shared-tile:
    description: each tile passes through an array that its team shares
    sources: {c: c/shared_tile.c, fortran: fortran/shared_tile.F90}
  usm:
    description: the naive source, with system allocations shared
    memory: usm
    sources: *naive
  managed:
    description: the naive source, on managed allocations
    memory: managed
    sources: *naive
  zero-copy:
    description: the naive source, on pinned host memory that the device reads in place
    memory: zero-copy
    sources: *naive
  openacc:
    description: OpenACC's parallel loop, over two collapsed loops
    model: openacc
    sources: {c: c/openacc.c, fortran: fortran/openacc.F90}
  openacc-cache:
    description: one 32 by 32 tile for each gang, named in a cache directive
    model: openacc
    sources: {c: c/openacc_cache.c, fortran: fortran/openacc_cache.F90}
  tuned:
    description: tiles made by index arithmetic in one flat loop, and the compiler's flags for it
    tuning: flat-loops
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: "its depth, geometry and schedule", default: 1, largest: 8}
    sources: {c: c/tuned.c}
  tuned-tile:
    description: a team's shared tile in one parallel region, and the compiler's flags for it
    tuning: team-arrays
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: "its tile and geometry", default: 1, largest: 6}
    sources: {c: c/tuned_tile.c}
  cuda:
    description: a CUDA kernel with the tile in shared memory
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
