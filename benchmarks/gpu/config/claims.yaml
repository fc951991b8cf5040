# offloadlab's own speed targets, judged as a source's claims are. Each is at 2 GiB an array.

cuda-stream:
  <<: &target
    citation: docs/speed.md
    hardware: any data-centre GPU
    published: a target, not a measurement
    experiment: same
  statement: Our CUDA triad and dot reach 95% of a device-to-device copy's bandwidth.
  tests:
    - &copy
      <<: &stream {program: stream, least_size: 268435456}
      metric: triad_bandwidth
      of: {variant: cuda}
      over: {variant: device-memcpy, metric: memcpy_bandwidth}
      at_least: 0.95
    - {<<: *copy, metric: dot_bandwidth}

cuda-grids:
  <<: *target
  statement: Our CUDA transpose and laplace reach 85% of a device-to-device copy's bandwidth.
  tests:
    - &grid {<<: *copy, program: transpose, least_size: 16384, metric: transpose_bandwidth, at_least: 0.85}
    - {<<: *grid, program: laplace, metric: max_bandwidth}

openmp-triad:
  <<: *target
  statement: The best OpenMP triad reaches 97% of our CUDA.
  tests:
    - &cuda
      <<: *stream
      metric: triad_bandwidth
      of: {variant: &ours [simd, loop, tuned]}
      over: {variant: cuda}
      across: [toolchain, language]
      at_least: 0.97
      holds_for: some

openmp-dot:
  <<: *target
  statement: The best OpenMP dot reaches 95% of our CUDA.
  tests: [{<<: *cuda, metric: dot_bandwidth, at_least: 0.95}]

openmp-transpose:
  <<: *target
  statement: The best OpenMP transpose reaches 90% of our CUDA.
  tests:
    - <<: *cuda
      program: transpose
      least_size: 16384
      metric: transpose_bandwidth
      of: {variant: [tiled, shared-tile, tuned, tuned-tile]}
      at_least: 0.9

openmp-laplace:
  <<: *target
  statement: The best OpenMP laplace, with a max reduction, reaches 85% of our CUDA.
  tests:
    - <<: *cuda
      program: laplace
      least_size: 16384
      metric: max_bandwidth
      of: {variant: [combined, tuned]}
      at_least: 0.85

openmp-gpp:
  <<: *target
  statement: The best OpenMP gpp reaches 85% of our CUDA.
  tests:
    - <<: *cuda
      program: gpp
      least_size: 32768
      metric: gpp_flops
      of: {variant: [combined, simd, tuned]}
      at_least: 0.85

twice-babelstream:
  <<: *target
  statement: Clang's dot, and GCC's triad and dot, are twice as fast as BabelStream's.
  tests:
    - &twice
      <<: *stream
      metric: dot_fastest_pass
      of: {variant: babelstream}
      over: {variant: *ours}
      at_least: 2
    - {<<: *twice, metric: triad_fastest_pass, of: {variant: babelstream, family: gcc}}
    # A BabelStream that stayed on the host would be easy to beat. Its trace must show copies.
    - {<<: *stream, metric: copies, of: {variant: babelstream}, at_least: 1}

never-behind-babelstream:
  <<: *target
  statement: No STREAM kernel is over 3% behind BabelStream's, under either compiler.
  tests:
    - &level {<<: *twice, at_least: 0.97}
    - {<<: *level, metric: copy_fastest_pass}
    - {<<: *level, metric: scale_fastest_pass}
    - {<<: *level, metric: add_fastest_pass}
    - {<<: *level, metric: triad_fastest_pass}

pipelined-setget:
  <<: *target
  statement: Pinned, overlapped chunks make set through get 8 times as fast as `resident`.
  tests:
    - program: setget
      least_size: 1e9
      metric: set_through_get
      of: {variant: resident}
      over: {variant: pipelined}
      at_least: 8
      holds_for: some
