title: LLVM
version_pattern: '^(?!Cray|AMD|Intel).*\b(?:clang|flang|flang-new) version (\d+\.\d+\.\d+)'
compilers: {c: clang, cpp: clang++, fortran: flang}
devices: [gpu, cpu-device, host]
vendors: [nvidia, amd]
install_hint: run `offloadlab setup` (with --cuda for NVIDIA GPUs), or load an LLVM that has its offloading runtime
runtime_libraries: [libomptarget.so, libomp.so]
options:
  - flags: [-O3, -g, -fopenmp]
  - {when: {model: openacc}, unsupported: LLVM has no usable OpenACC}
  - when: {language: [c, cpp]}
    flags: [-Rpass=openmp-opt, -Rpass-missed=openmp-opt]
  # Flang's default is OpenMP 3.1, which has no has_device_addr.
  - {when: {language: fortran, since: "22"}, flags: [-fopenmp-version=52]}
  - {when: {floating_point: fast}, flags: [-ffast-math]}
  - {when: {device: gpu}, flags: ["--offload-arch={arch}"]}
  - when: {device: cpu-device}
    flags: ["-fopenmp-targets={cpu}-pc-linux-gnu"]
    # Freed buffers come back with their old contents, which can hide a dropped transfer.
    check_env: {LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD: "0", MALLOC_PERTURB_: "165"}
  - when: {device: cpu-device, language: fortran}
    serial_runtime: flang/serial_runtime.c
    link_flags: [-Xoffload-linker, "{serial_runtime}"]
  - when: {device: [gpu, cpu-device]}
    recorders: [ompt]
    trace_format: llvm-info
    trace_env: {LIBOMPTARGET_INFO: "48"}
  - {when: {memory: usm, since: "19"}, flags: [-fopenmp-force-usm]}
  - {when: {memory: usm, before: "19"}, flags: [-DREQUIRE_USM]}
  - when: {device: gpu, language: [c, cpp], tuning: team-arrays}
    flags: [-fopenmp-assume-no-thread-state, -fopenmp-assume-no-nested-parallelism, -foffload-lto]
  # These promise that no team shares a local variable, so they don't suit every kernel.
  - when: {device: gpu, language: [c, cpp], tuning: flat-loops}
    flags:
      - -fopenmp-assume-no-thread-state
      - -fopenmp-assume-no-nested-parallelism
      - -fopenmp-cuda-mode
      - -foffload-lto
