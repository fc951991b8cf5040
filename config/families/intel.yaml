title: Intel oneAPI
version_pattern: '^(?:Intel\(R\) oneAPI DPC\+\+/C\+\+ Compiler|ifx \((?:IFX|IFORT)\)) (\d+\.\d+\.\d+)'
compilers: {c: icx, cpp: icpx, fortran: ifx}
devices: [gpu, host]
vendors: [intel]
install_hint: load Intel oneAPI
options:
  - flags: [-O3, -g, -fiopenmp, -qopt-report=1]
  - {when: {model: openacc}, unsupported: Intel's compilers have no OpenACC}
  - {when: {floating_point: strict}, flags: [-fp-model=precise]}
  - {when: {floating_point: fast}, flags: [-fp-model=fast]}
  # `spir64` as the architecture compiles when the program starts; any other, ahead of time.
  - {when: {device: gpu, arch: spir64}, flags: [-fopenmp-targets=spir64]}
  - when: {device: gpu, arch: "[!s]*"}
    flags: [-fopenmp-targets=spir64_gen]
    link_flags: [-Xs, "-device {arch}"]
  - {when: {memory: usm}, flags: [-DREQUIRE_USM]}
  - when: {device: gpu}
    trace_format: intel-debug
    trace_env: {LIBOMPTARGET_DEBUG: "1"}
remark_files: ["*.optrpt"]
