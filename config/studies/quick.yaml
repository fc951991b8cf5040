description: Every program, with a few of its variants, at sizes that fit a laptop
programs:
  setget:
    sizes: [8e6]
    variants: [implicit, directed, resident, device-alloc, usm, managed, zero-copy]
    sweeps:
      size: {variants: [resident, usm], sizes: [8e4, 8e5, 8e6]}
  stream:
    sizes: [3e6]
    variants: [parallel-for, simd, loop, usm, managed, cuda, device-memcpy, host-memcpy]
  transpose:
    # No multiple of the tile.
    sizes: [771]
    variants: [naive, tiled, shared-tile, cuda, device-memcpy, host-memcpy]
    languages: [c, cuda]
  laplace:
    # The talk's size, which its claims about the host need.
    sizes: [1000]
    variants: [combined, cuda, host-parallel-for, host-if-false]
    languages: [c, cuda]
  gpp: {sizes: [800], variants: [combined, simd, split, cuda]}
  stencil: {sizes: [48], variants: mapped, languages: c}
  lbm: {sizes: [20], variants: mapped}
  mriq: {sizes: [48], variants: mapped}
  ep: {sizes: [100000], variants: mapped}
  cg: {sizes: [1400], variants: mapped}
  sp: {sizes: [16], variants: mapped, languages: c}
  bt: {sizes: [10], variants: [mapped, inner-parallel]}
  constructs: {sizes: [200], variants: [combined, split]}
  mapping: {sizes: [32], variants: [flat, structs, matrix], languages: c}
  derived-types: {sizes: [32], variants: [nested, reduction, reduction-usm]}
# It compiles its kernels again at each launch, and would nearly treble the time.
leave_out: [intel-cpu]
sampling:
  max_samples: 6
  budget_seconds: 2
  timeout_seconds: 60
memory_mb: 2000
