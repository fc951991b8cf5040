description: Tuned OpenMP against our CUDA, the device's own copy, and BabelStream
programs:
  # 512 MiB and 2 GiB an array.
  stream: {sizes: [67108864, 268435456]}
  transpose:
    sizes: [8192, 16384]
    variants: [tiled, shared-tile, tuned, tuned-tile, cuda, device-memcpy]
    languages: [c, cuda]
  laplace: {sizes: [8192, 16384], variants: [combined, tuned, cuda, device-memcpy], languages: [c, cuda]}
  gpp: {sizes: [32768], variants: [combined, simd, tuned, cuda]}
  setget: {sizes: [1e9], variants: [resident, pipelined], languages: c}
toolchains: [gcc-gpu, clang-gpu, nvcc]
sampling: {max_samples: 12, precision: 0.01, budget_seconds: 20, timeout_seconds: 120}
memory_mb: 24000
