description: The smallest program that shows whether a toolchain builds, offloads and shares memory
size_counts: doubles
drivers: {c: c/main.c, cpp: c/main.c, fortran: fortran/main.F90, cuda: c/main.c}
metrics:
  kernel: {description: one small kernel}
variants:
  mapped:
    description: explicit maps
    sources: &sources {c: c/twice.c, cpp: cpp/twice.cpp, fortran: fortran/twice.F90}
  usm: {description: system allocations, memory: usm, sources: *sources}
  managed: {description: managed allocations, memory: managed, sources: *sources}
  zero-copy: {description: pinned host memory, memory: zero-copy, sources: *sources}
  cuda: {description: a CUDA kernel, sources: {cuda: cuda/twice.cu}}
