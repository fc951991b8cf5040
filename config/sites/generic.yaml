# To describe your own cluster, copy this file under another name and fill it in.
description: Any Slurm cluster with NVIDIA GPUs, with the compilers of `local`
extends: local
slurm:
  # On the node, the GPU's architecture can be asked for and need not be named.
  build_on: node
  # account: myproject
  # partition: gpu
  # gpu_request: gres
