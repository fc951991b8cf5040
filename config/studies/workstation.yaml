description: Every program on the CPU, with arrays well past a 32 MiB cache
programs:
  setget:
    sizes: [3.2e7]
    variants: [implicit, directed, resident, device-alloc, usm]
  stream:
    sizes: [1e7]
    variants: [parallel-for, simd, loop, usm, host-memcpy]
  transpose:
    sizes: [3001]
    variants: [naive, tiled, usm, host-memcpy]
  laplace:
    sizes: [3000]
    variants: [combined, usm]
  gpp: {sizes: [6400], variants: [combined, usm]}
  stencil: {sizes: [220], variants: [mapped, usm]}
  lbm: {sizes: [80], variants: [mapped, usm]}
  mriq: {sizes: [2048], variants: [mapped, usm]}
  ep: {sizes: [4e6], variants: [mapped, usm]}
  cg: {sizes: [45000], variants: [mapped, usm]}
  sp: {sizes: [100], variants: [mapped, usm]}
  bt: {sizes: [50], variants: [mapped, inner-parallel, usm]}
  constructs: {sizes: [10000], variants: [combined, split, usm]}
  mapping: {sizes: [2048], variants: [flat, structs, matrix, usm], languages: c}
  derived-types: {sizes: [2048], variants: [nested, usm, reduction, reduction-usm]}
toolchains: [gcc-host, clang-cpu, flang-cpu, intel-cpu]
sampling:
  max_samples: 1
  budget_seconds: 10
  timeout_seconds: 120
memory_mb: 4000
