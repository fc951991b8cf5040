description: The published sizes, and arrays of at least 512 MiB where the sources give none
programs:
  # Bartholomew's size: 4 GB an array.
  setget: {sizes: [1e9]}
  stream: {sizes: [67108864]}
  # The second is no multiple of the tile.
  transpose: {sizes: [8192, 8221]}
sampling:
  max_samples: 48
  precision: 0.02
  budget_seconds: 90
  timeout_seconds: 600
memory_mb: 24000
