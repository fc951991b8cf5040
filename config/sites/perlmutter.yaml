description: NERSC Perlmutter, one A100
gpu: {vendor: nvidia, arch: sm_80}
toolchains:
  nvhpc:
    family: nvhpc
    modules: [PrgEnv-nvidia, cudatoolkit, craype-accel-nvidia80]
    compilers: {c: cc, cpp: CC, fortran: ftn}
  cray: {family: cray, modules: [PrgEnv-cray, cudatoolkit, craype-accel-nvidia80]}
  nvcc: {family: nvcc, modules: [cudatoolkit]}
slurm:
  # GPU accounts may end in _g.
  needs_account: true
  # No partition: the site picks one from these two.
  constraint: gpu
  qos: shared
  cpus: 32
  request_memory: false
