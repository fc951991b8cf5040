description: EPCC ARCHER2's GPU nodes, one MI210
gpu: {vendor: amd, arch: gfx90a}
toolchains:
  cray:
    family: cray
    modules: [PrgEnv-cray, rocm, craype-accel-amd-gfx90a, craype-x86-milan]
  amd:
    family: amd
    modules: [PrgEnv-amd, rocm, craype-accel-amd-gfx90a, craype-x86-milan]
  hipcc: {family: hipcc, modules: [rocm]}
slurm:
  needs_account: true
  partition: gpu
  # For a whole node: qos gpu-exc, and exclusive: true.
  qos: gpu-shd
  cpus: 8
  request_memory: false
  # The QoS allows two queued jobs, of which one runs.
  max_jobs: 2
