# A variant that is searched is drawn with the candidate that won for each panel.
stream-targets:
  <<: &tuned
    kind: compilers
    variants: [tuned, tuned-tile]
    ceilings:
      cuda: {label: CUDA kernel}
      device-memcpy: {label: device-to-device copy, metric: memcpy_bandwidth}
  title: Tuned STREAM
  program: stream
  metrics: {triad_bandwidth: "Triad, steady passes", dot_bandwidth: "Dot, steady passes"}

transpose-targets:
  <<: *tuned
  title: Tuned transpose
  program: transpose
  metrics: {transpose_bandwidth: "Transpose, steady passes"}

laplace-targets:
  <<: *tuned
  title: Tuned Laplace
  program: laplace
  metrics: {max_bandwidth: Max reduction}

gpp-targets:
  <<: *tuned
  title: Tuned GPP
  program: gpp
  metrics: {gpp_flops: "Self-energy, steady passes"}
  ceilings:
    cuda: {label: CUDA kernel}
    nominal-peak: {label: "nominal FP64 peak, not measured", metric: nominal_flops}
