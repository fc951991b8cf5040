description: Whether each toolchain builds, reaches its device and shares memory with it
programs:
  probe: {sizes: [1000]}
sampling:
  max_samples: 1
  budget_seconds: 2
  timeout_seconds: 60
memory_mb: 2000
