description: Every program on a CPU, with arrays well past its cache
# The arrays take 86 to 400 MB, for a cache of 32 MiB. Only mriq and ep have little data.
programs:
  setget: {sizes: [3.2e7], variants: [implicit, directed, resident, usm]}
  stream: {sizes: [1.2e7], variants: [parallel-for, simd, usm, host-memcpy, host-parallel-for]}
  transpose: {sizes: [3001], variants: [naive, tiled, usm, host-memcpy]}
  laplace: {sizes: [3000], variants: [combined, usm, host-parallel-for, host-if-false]}
  gpp: {sizes: [6400], variants: [combined, usm]}
  stencil: {sizes: [220], variants: [mapped, usm]}
  lbm: {sizes: [80], variants: [mapped, usm]}
  mriq: {sizes: [6144], variants: [mapped, usm]}
  ep: {sizes: [4e6], variants: [mapped, usm]}
  cg: {sizes: [45000], variants: [mapped, usm]}
  sp: {sizes: [84], variants: [mapped, usm]}
  bt: {sizes: [50], variants: [mapped, inner-parallel, usm]}
  constructs: {sizes: [16000], variants: [combined, usm]}
  mapping: {sizes: [2048], variants: [flat, matrix, usm], languages: c}
  derived-types: {sizes: [2048], variants: [nested, usm, reduction, reduction-usm]}
toolchains: [gcc-host, clang-cpu, flang-cpu, intel-cpu]
sampling:
  max_samples: 48
  precision: 0.05
  budget_seconds: 18
  timeout_seconds: 120
memory_mb: 4000
