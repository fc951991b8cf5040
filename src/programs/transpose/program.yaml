description: Transpose a square matrix that stays on the device
size_counts: rows of a square matrix of doubles
largest_size: 2000000
drivers: {c: c/main.c, fortran: fortran/main.F90, cuda: c/main.c}
metrics:
  transpose_bandwidth: {description: "steady passes, counting one read and one write of the matrix"}
variants:
  naive:
    description: two collapsed loops
    sources: {c: c/naive.c, fortran: fortran/naive.F90}
  tiled:
    description: one 32 by 32 tile for each team
    sources: {c: c/tiled.c, fortran: fortran/tiled.F90}
  shared-tile:
    description: each tile passes through an array that its team shares
    sources: {c: c/shared_tile.c, fortran: fortran/shared_tile.F90}
  cuda:
    description: a CUDA kernel with the tile in shared memory
    sources: {cuda: cuda/cuda.cu}
  device-memcpy:
    description: the driver's device-to-device copy
    standalone: true
    sources: {cuda: c/memcpy.c}
    metrics: &memcpy {memcpy_bandwidth: {description: steady passes of the copy}}
  host-memcpy:
    description: memcpy on every host thread
    standalone: true
    devices: [host]
    sources: {c: c/memcpy.c}
    metrics: *memcpy
