description: Copy a to b on the device, double b, and copy it back, under each way of moving data
size_counts: 32-bit floats in each array
drivers: {c: c/main.c, fortran: fortran/main.F90}
metrics:
  set_through_get:
    description: the three target regions, with the copies that they make
    sum: [set, kernel, get]
parameters:
  reuse: {description: how many times the middle region runs, default: 1}
variants:
  implicit:
    description: no thought for data movement; every array goes both ways in every region
    sources: &implicit {c: c/implicit.c, fortran: fortran/implicit.F90}
  directed:
    description: each array goes only the way that it is needed
    sources: {c: c/directed.c, fortran: fortran/directed.F90}
  resident:
    description: b is mapped once and never copied
    sources: {c: c/resident.c, fortran: fortran/resident.F90}
  device-alloc:
    description: b comes from omp_target_alloc
    sources: {c: c/device_alloc.c, fortran: fortran/device_alloc.F90}
  usm:
    description: the implicit source, with system allocations shared
    memory: usm
    baseline: resident
    sources: *implicit
  managed:
    description: the implicit source, on managed allocations
    memory: managed
    baseline: resident
    sources: *implicit
  zero-copy:
    description: the implicit source, on pinned host memory that the device reads in place
    memory: zero-copy
    baseline: resident
    sources: *implicit
  pipelined:
    description: a is pinned, and goes through in chunks whose copies and kernels overlap
    tuning: flat-loops
    defines: [MEMORY_PINNED]
    parameters:
      candidate: {description: "its chunks, and how many are under way", default: 1, largest: 5}
    sources: {c: c/pipelined.c}
    metrics:
      set_through_get: {description: "the three steps of every chunk, with their copies"}
