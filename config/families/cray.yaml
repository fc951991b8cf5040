title: Cray CCE
version_pattern: '^Cray (?:Fortran : Version|clang version) (\d+\.\d+\.\d+)'
compilers: {c: cc, cpp: CC, fortran: ftn}
devices: [gpu, host]
vendors: [nvidia, amd]
install_hint: on a Cray, list PrgEnv-cray and the GPU's craype-accel module in the toolchain's modules
remark_files: ["*.lst"]
options:
  # No flag names the GPU: a craype-accel module does, and without one this builds for the host.
  - flags: [-O3]
  - {when: {language: [c, cpp]}, flags: [-g, -fsave-loopmark]}
  - {when: {language: fortran}, flags: [-hlist=m]}
  - {when: {model: openmp}, flags: [-fopenmp]}
  # ftn has had OpenACC on by default, which defines _OPENACC and obeys a source's !$acc lines.
  - {when: {model: openmp, language: fortran}, flags: [-hnoacc]}
  - {when: {model: openacc, language: fortran}, flags: [-hacc]}
  - {when: {model: openacc, language: [c, cpp]}, unsupported: Cray has OpenACC in Fortran only}
  - {when: {floating_point: strict, language: [c, cpp]}, flags: [-fno-fast-math]}
  - {when: {floating_point: strict, language: fortran}, flags: [-hfp1]}
  - {when: {floating_point: fast, language: [c, cpp]}, flags: [-ffast-math]}
  - {when: {floating_point: fast, language: fortran}, flags: [-hfp3]}
  - {when: {memory: usm}, flags: [-DREQUIRE_USM]}
  - when: {device: gpu}
    trace_format: cray-acc-debug
    trace_env: {CRAY_ACC_DEBUG: "2"}
