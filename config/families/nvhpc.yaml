title: NVHPC
version_pattern: '^(?:nvfortran|nvc\+\+|nvc|pg\S+ \(aka \S+\)) (\d+\.\d+)'
compilers: {c: nvc, cpp: nvc++, fortran: nvfortran}
devices: [gpu, host]
vendors: [nvidia]
install_hint: load the NVIDIA HPC SDK (often `module load nvhpc`, or PrgEnv-nvidia on a Cray)
options:
  # -gopt is the form of -g for optimised builds, as in CMake's RelWithDebInfo.
  - flags: [-O3, -gopt]
  - {when: {floating_point: strict}, flags: [-Kieee]}
  - {when: {floating_point: fast}, flags: [-Mfprelaxed]}
  - {when: {floating_point: fast, device: gpu}, flags: [-gpu=fastmath]}
  - {when: {model: openmp, device: gpu}, flags: [-mp=gpu, -Minfo=mp]}
  - {when: {model: openmp, device: host}, flags: [-mp=multicore, -Minfo=mp]}
  - {when: {model: openacc, device: gpu}, flags: [-acc=gpu, -Minfo=accel]}
  - {when: {model: openacc, device: host}, flags: [-acc=multicore, -Minfo=accel]}
  - when: {device: gpu}
    flags: ["-gpu=cc{arch_number}"]
    trace_format: nvhpc-notify
    trace_env: {NVCOMPILER_ACC_NOTIFY: "3"}
  # 24.9 is a version that is known to take the `mem:` spellings.
  - {when: {device: gpu, memory: [mapped, zero-copy], since: "24.9"}, flags: ["-gpu=mem:separate"]}
  - {when: {memory: managed, since: "24.9"}, flags: ["-gpu=mem:managed"]}
  - {when: {memory: managed, before: "24.9"}, flags: [-gpu=managed]}
  - {when: {memory: usm, since: "24.9"}, flags: ["-gpu=mem:unified"]}
  - {when: {memory: usm, before: "24.9"}, flags: [-gpu=unified]}
  - {when: {memory: usm, before: "23.11"}, unsupported: NVHPC has system USM from version 23.11}
