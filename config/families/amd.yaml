title: AMD ROCm
# Previews put "AFAR drop #23.2.0 04/18/26" after "AMD".
version_pattern: '^AMD .*?\b(?:clang|flang\S*) version (\d+\.\d+\.\d+)'
compilers: {c: amdclang, cpp: amdclang++, fortran: amdflang}
devices: [gpu, host]
vendors: [amd]
install_hint: load ROCm, or PrgEnv-amd on a Cray
runtime_libraries: [libomptarget.so, libomp.so]
options:
  - flags: [-O3, -g, -fopenmp]
  - {when: {model: openacc}, unsupported: AMD's compilers have no OpenACC}
  - when: {language: [c, cpp]}
    flags: [-Rpass=openmp-opt, -Rpass-missed=openmp-opt]
  - {when: {floating_point: fast}, flags: [-ffast-math]}
  - when: {device: gpu}
    flags: ["--offload-arch={arch}"]
    recorders: [ompt]
    trace_format: llvm-info
    # Not -1, which here also turns on the kernel trace and shows each copy twice.
    trace_env: {LIBOMPTARGET_INFO: "48"}
  - {when: {memory: usm, language: [c, cpp], since: "19"}, flags: [-fopenmp-force-usm]}
  - {when: {memory: usm, language: [c, cpp], before: "19"}, flags: [-DREQUIRE_USM]}
  # The switch is LLVM Flang's, which replaced classic Flang as amdflang in ROCm 7.0 (version 20).
  - {when: {memory: usm, language: fortran, since: "20"}, flags: [-fopenmp-force-usm]}
  - {when: {memory: usm, language: fortran, before: "20"}, flags: [-DREQUIRE_USM]}
  - when: {device: gpu, language: [c, cpp], tuning: flat-loops}
    flags: [-fopenmp-assume-no-thread-state, -fopenmp-assume-no-nested-parallelism]
