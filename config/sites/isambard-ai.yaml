description: Bristol Isambard-AI, one GH200
gpu: {vendor: nvidia, arch: sm_90}
toolchains:
  nvhpc: {family: nvhpc, modules: [nvhpc]}
  cray: {family: cray, modules: [PrgEnv-cray, cudatoolkit, craype-accel-nvidia90]}
  nvcc: {family: nvcc, modules: [cudatoolkit]}
slurm:
  # No partition: the default is workq, and the `interactive` reservation forbids naming one.
  cpus: 72
  request_memory: false
  # The site forbids asking the scheduler more often.
  poll_seconds: 60
