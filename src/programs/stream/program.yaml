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
  tuned:
    description: four loads in flight, and the compiler's flags for flat loops
    tuning: flat-loops
    sources: {c: c/tuned.c, fortran: fortran/tuned.F90}
  cuda:
    description: CUDA kernels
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
