description: Our tuned GPP kernels, beside the card's FP64 peak
size_counts: plane waves, with a 64th as many bands and a 20th as many rows
largest_size: 1000000
drivers: {cpp: cpp/main.cpp, cuda: cpp/main.cpp}
metrics:
  gpp: {description: "steady passes of the kernel, on arrays that stay on the device"}
variants:
  tuned:
    tuning: flat-loops
    defines: [BUILT_APART, HUGE_HOST_PAGES]
    parameters:
      candidate: {description: its depth and geometry, default: 1, largest: 6}
    sources: {cpp: cpp/tuned.cpp}
  cuda: {defines: [HUGE_HOST_PAGES], sources: {cuda: cuda/cuda.cu}}
  nominal-peak:
    standalone: true
    sources: {cuda: cuda/nominal_peak.cu}
    metrics:
      nominal_flops: {description: "worked out from the card's units and top clock, and not measured"}
