description: BerkeleyGW's general plasmon pole sum, one compute-bound kernel with six reductions
size_counts: plane waves, with a 64th as many bands and a 20th as many rows
largest_size: 1000000
drivers: {cpp: cpp/main.cpp, cuda: cpp/main.cpp}
metrics:
  gpp: {description: "steady passes of the kernel, on arrays that stay on the device"}
variants:
  combined:
    description: teams distribute parallel for, over two collapsed loops
    sources: {cpp: cpp/combined.cpp}
  simd:
    description: teams distribute parallel for simd, over two collapsed loops
    sources: &simd {cpp: cpp/simd.cpp}
  split:
    description: teams distribute on the rows, and parallel for on the plane waves
    sources: {cpp: cpp/split.cpp}
  usm: {description: "the simd source, with system allocations shared", memory: usm, sources: *simd}
  managed: {description: "the simd source, on managed allocations", memory: managed, sources: *simd}
  zero-copy:
    description: the simd source, on pinned host memory that the device reads in place
    memory: zero-copy
    sources: *simd
  openacc:
    description: OpenACC's parallel loop, over two collapsed loops
    model: openacc
    sources: {cpp: cpp/openacc.cpp}
  tuned:
    description: each row's bands packed together first, and the compiler's flags for flat loops
    tuning: flat-loops
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: "its depth and geometry", default: 1, largest: 6}
    sources: {cpp: cpp/tuned.cpp}
  cuda:
    description: a CUDA kernel with each row's bands in shared memory
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: cuda/cuda.cu}
