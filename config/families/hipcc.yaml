title: AMD HIP
version_pattern: '^HIP version: (\d+\.\d+\.\d+)'
compilers: {cuda: hipcc}
devices: [gpu]
vendors: [amd]
install_hint: load ROCm
options:
  - flags: [-O3, "--offload-arch={arch}"]
  - {when: {floating_point: fast}, flags: [-ffast-math]}
