# offloadlab's own speed targets, judged as a source's claims are. Each is at 2 GiB an array.
# `best` names the sweep of studies/targets.yaml whose winner is judged.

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
      of: &cuda-triad {variant: cuda, best: cuda-triad}
      over: {variant: device-memcpy, metric: memcpy_bandwidth}
      at_least: 0.95
    - {<<: *copy, metric: dot_bandwidth, of: &cuda-dot {variant: cuda, best: cuda-dot}}

openmp-triad:
  <<: *target
  statement: The best OpenMP triad reaches 97% of our CUDA.
  tests:
    - &cuda
      <<: *stream
      metric: triad_bandwidth
      of: &triad {variant: tuned, best: triad}
      over: *cuda-triad
      across: [toolchain, language]
      at_least: 0.97
      holds_for: some

openmp-dot:
  <<: *target
  statement: The best OpenMP dot reaches 95% of our CUDA.
  tests:
    - {<<: *cuda, metric: dot_bandwidth, of: &dot {variant: tuned, best: dot}, over: *cuda-dot, at_least: 0.95}

twice-babelstream:
  <<: *target
  statement: Clang's dot, and GCC's triad and dot, are twice as fast as BabelStream's.
  tests:
    # One test for each compiler, so that neither can stand in for the other.
    - &twice
      <<: *stream
      metric: dot_fastest_pass
      of: &clang {variant: babelstream, family: llvm}
      over: *dot
      at_least: 2
    - {<<: *twice, of: &gcc {variant: babelstream, family: gcc}}
    - {<<: *twice, of: *gcc, metric: triad_fastest_pass, over: *triad}
    # A BabelStream that stayed on the host would be easy to beat. One that offloads brings its
    # three arrays back to check them, which is 24 bytes an element.
    - &clang-offloaded {<<: *stream, metric: copied_bytes_per_element, of: *clang, at_least: 8}
    - &gcc-offloaded {<<: *clang-offloaded, of: *gcc}

never-behind-babelstream:
  <<: *target
  statement: No STREAM kernel is over 3% behind BabelStream's, under either compiler.
  tests:
    - &clang-level {<<: *twice, metric: copy_fastest_pass, over: *triad, at_least: 0.97}
    - {<<: *clang-level, metric: scale_fastest_pass}
    - {<<: *clang-level, metric: add_fastest_pass}
    - {<<: *clang-level, metric: triad_fastest_pass}
    - {<<: *clang-level, metric: dot_fastest_pass, over: *dot}
    - &gcc-level {<<: *clang-level, of: *gcc}
    - {<<: *gcc-level, metric: scale_fastest_pass}
    - {<<: *gcc-level, metric: add_fastest_pass}
    - {<<: *gcc-level, metric: triad_fastest_pass}
    - {<<: *gcc-level, metric: dot_fastest_pass, over: *dot}
    - *clang-offloaded
    - *gcc-offloaded

cuda-grids:
  <<: *target
  statement: Our CUDA transpose and laplace reach 85% of a device-to-device copy's bandwidth.
  tests:
    - <<: [&transpose {program: transpose, least_size: 16384, metric: transpose_bandwidth}, *copy]
      of: {variant: cuda}
      at_least: 0.85
    - <<: [&laplace {program: laplace, least_size: 16384, metric: max_bandwidth}, *copy]
      of: &cuda-laplace {variant: cuda, best: cuda}
      at_least: 0.85

openmp-transpose:
  <<: *target
  statement: The best OpenMP transpose reaches 90% of our CUDA.
  tests:
    - <<: [*transpose, *cuda]
      of: {variant: [tuned, tuned-tile], best: [tuned, tuned-tile]}
      over: {variant: cuda}
      at_least: 0.9

openmp-laplace:
  <<: *target
  statement: The best OpenMP laplace, with a max reduction, reaches 85% of our CUDA.
  tests:
    - <<: [*laplace, *cuda]
      of: &tuned {variant: tuned, best: tuned}
      over: *cuda-laplace
      at_least: 0.85

openmp-gpp:
  <<: *target
  statement: The best OpenMP gpp reaches 85% of our CUDA.
  tests:
    - <<: [&gpp {program: gpp, least_size: 32768, metric: gpp_flops}, *cuda]
      of: *tuned
      over: {variant: cuda}
      at_least: 0.85

cuda-gpp:
  <<: *target
  statement: Our CUDA gpp reaches half the card's nominal FP64 peak.
  tests:
    - <<: *gpp
      of: {variant: cuda}
      over: {variant: nominal-peak, metric: nominal_flops}
      at_least: 0.5

pipelined-setget:
  <<: *target
  statement: Pinned, overlapped chunks make set through get 8 times as fast as `resident`.
  tests:
    - program: setget
      least_size: 1e9
      metric: set_through_get
      of: {variant: resident}
      over: {variant: pipelined, best: pipelined}
      at_least: 8
      holds_for: some
