title: Intel oneAPI
version_pattern: '^(?:Intel\(R\) oneAPI DPC\+\+/C\+\+ Compiler|ifx \((?:IFX|IFORT)\)) (\d+\.\d+\.\d+)'
compilers: {c: icx, cpp: icpx, fortran: ifx}
devices: [gpu, cpu-device, host]
vendors: [intel]
install_hint: load Intel oneAPI, or run `offloadlab setup --intel` (proprietary)
runtime_libraries: [libomptarget.so, libiomp5.so]
options:
  - flags: [-O3, -g, -fiopenmp]
  # Not for C: icx 2025.3 crashes while it writes the report on some offloaded loops.
  - {when: {language: fortran}, flags: [-qopt-report=1]}
  - {when: {model: openacc}, unsupported: Intel's compilers have no OpenACC}
  - {when: {floating_point: strict}, flags: [-fp-model=precise]}
  - {when: {floating_point: fast}, flags: [-fp-model=fast]}
  # `spir64` as the architecture compiles when the program starts; any other, ahead of time.
  - {when: {device: gpu, arch: spir64}, flags: [-fopenmp-targets=spir64]}
  - when: {device: gpu, arch: "[!s]*"}
    flags: [-fopenmp-targets=spir64_gen]
    link_flags: [-Xs, "-device {arch}"]
  # The OpenCL runtime for the CPU, which keeps buffers of its own.
  - when: {device: cpu-device}
    flags: [-fopenmp-targets=spir64]
    env: {LIBOMPTARGET_PLUGIN: opencl, LIBOMPTARGET_DEVICETYPE: cpu}
    recorders: [ompt]
  - {when: {memory: usm}, flags: [-DREQUIRE_USM]}
  - when: {device: [gpu, cpu-device]}
    trace_format: intel-debug
    trace_env: {LIBOMPTARGET_DEBUG: "1"}
remark_files: ["*.optrpt"]
