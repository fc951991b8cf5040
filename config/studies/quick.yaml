description: Every variant at sizes that fit a laptop, in a few minutes
programs:
  setget: {sizes: [8e6]}
  stream: {sizes: [3e6]}
  # The second is no multiple of the tile.
  transpose: {sizes: [1024, 1531]}
sampling:
  max_samples: 12
  budget_seconds: 2
  timeout_seconds: 60
memory_mb: 2000
