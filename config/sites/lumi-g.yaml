description: CSC LUMI-G, one die of an MI250X
gpu: {vendor: amd, arch: gfx90a}
toolchains:
  cray: {family: cray, modules: [PrgEnv-cray, craype-accel-amd-gfx90a, rocm]}
  amd: {family: amd, modules: [rocm]}
  hipcc: {family: hipcc, modules: [rocm]}
slurm:
  needs_account: true
  partition: small-g
  gpu_request: gres
  cpus: 7
