title: NVIDIA CUDA
version_pattern: '^Cuda compilation tools, release [\d.]+, V(\d+\.\d+\.\d+)'
compilers: {cuda: nvcc}
devices: [gpu]
vendors: [nvidia]
install_hint: run `offloadlab setup --cuda`, or load the CUDA toolkit
options:
  - flags: [-O3, "-gencode=arch=compute_{arch_number},code={arch}"]
  - {when: {floating_point: fast}, flags: [--use_fast_math]}
