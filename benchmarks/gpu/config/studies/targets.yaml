description: Tuned OpenMP against our CUDA, the device's own copy, and BabelStream
programs:
  probe: {sizes: [1000], variants: [mapped, cuda]}
  stream:
    # 2 GiB an array, as in transpose and laplace.
    sizes: [268435456]
    variants: [device-memcpy, babelstream]
    sweeps:
      triad: &eight
        variants: tuned
        parameters: {candidate: [1, 2, 3, 4, 5, 6, 7, 8]}
        best: true
        search_samples: 1
      dot: {<<: *eight, metric: dot_bandwidth}
      cuda-triad: &cuda {<<: *eight, variants: cuda, parameters: {candidate: [1, 2, 3, 4]}}
      cuda-dot: {<<: *cuda, metric: dot_bandwidth}
  transpose:
    sizes: [16384]
    variants: [cuda, device-memcpy]
    languages: [c, cuda]
    sweeps:
      tuned: *eight
      tuned-tile: &six {<<: *eight, variants: tuned-tile, parameters: {candidate: [1, 2, 3, 4, 5, 6]}}
  laplace:
    sizes: [16384]
    variants: [device-memcpy]
    languages: [c, cuda]
    sweeps:
      tuned: *eight
      cuda: {<<: *six, variants: cuda}
  gpp:
    sizes: [32768]
    variants: [cuda, nominal-peak]
    sweeps:
      tuned: {<<: *six, variants: tuned}
  setget:
    sizes: [1e9]
    variants: [resident]
    languages: c
    sweeps:
      pipelined: {<<: *eight, variants: pipelined, parameters: {candidate: [1, 2, 3, 4, 5]}}
toolchains: [gcc-gpu, clang-gpu, nvcc]
sampling: {max_samples: 12, precision: 0.01, budget_seconds: 60, timeout_seconds: 60}
memory_mb: 24000
