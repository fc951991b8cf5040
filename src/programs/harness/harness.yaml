# The files that are linked into every program, by the program's language and in compiling order.
sources:
  c: &c [c/whole.c]
  cpp: *c
  fortran: [c/harness.c, c/memory.c, fortran/harness.F90]
  cuda: [c/harness.c, c/memory.c, cuda/device.cu, c/ceiling.c]
include: [c, cuda, fortran]
# The smallest program, from ../probe/. If it fails to build too, the toolchain is to blame.
probe:
  c: [c/main.c, c/twice.c]
  cpp: [c/main.c, cpp/twice.cpp]
  fortran: [fortran/main.F90, fortran/twice.F90]
  cuda: [c/main.c, cuda/twice.cu]
options:
  # The harness finds the chosen variant's functions by name.
  - when: {language: [c, cpp, fortran]}
    link_flags: ["-Wl,--export-dynamic", -ldl, -lm]
  - when: {language: cuda}
    link_flags: [-Xlinker, --export-dynamic, -ldl, -lm]
  # The host's threads write and check the arrays, as they do for the OpenMP variants.
  - when: {language: cuda, vendor: nvidia}
    flags: [-Xcompiler, -fopenmp]
  - when: {vendor: amd}
    flags: [-DGPU_AMD]
  - when: {vendor: nvidia}
    flags: [-DGPU_NVIDIA]
  # LLVM 19 now and then aborts when its helper threads run `nowait` teams on the CPU.
  - when: {device: cpu-device}
    env: {LIBOMP_USE_HIDDEN_HELPER_TASK: "0"}
