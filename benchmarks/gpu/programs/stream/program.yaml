description: Our tuned STREAM kernels, launched in turn with a BabelStream that you have built
size_counts: doubles in each of three arrays
drivers: {c: main.c, cuda: main.c}
metrics:
  triad_bandwidth: {description: "steady passes of a = b + s c"}
  dot_bandwidth: {description: "steady passes of the sum of a b"}
variants:
  tuned:
    tuning: flat-loops
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: "its depth, geometry and schedule", default: 1, largest: 8}
    sources: {c: tuned.c}
  cuda:
    parameters:
      candidate: {description: its geometry, default: 1, largest: 4}
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: cuda.cu}
  device-memcpy:
    standalone: true
    defines: [HUGE_HOST_PAGES]
    sources: {cuda: memcpy.c}
    metrics: {memcpy_bandwidth: {description: steady passes of the copy}}
  babelstream:
    standalone: true
    sources: {c: babelstream.c}
    metrics:
      triad_fastest_pass: {description: "the fastest steady pass, which is what BabelStream reports"}
      dot_fastest_pass: {description: the fastest steady pass}
