description: OLCF Frontier, one die of an MI250X
gpu: {vendor: amd, arch: gfx90a}
toolchains:
  cray: {family: cray, modules: [PrgEnv-cray, craype-accel-amd-gfx90a, rocm]}
  amd: {family: amd, modules: [PrgEnv-amd, craype-accel-amd-gfx90a, rocm]}
  hipcc: {family: hipcc, modules: [rocm]}
# --overlap, because the workflow's job is itself a step.
launcher: [srun, --overlap, -n1, -c7, --gpus-per-task=1, --gpu-bind=closest]
# As many as the launcher's -c.
host_threads: 7
slurm:
  needs_account: true
  partition: batch
  # A job gets a whole node, with all its GPUs.
  gpu_request: none
  cpus: 56
  request_memory: false
