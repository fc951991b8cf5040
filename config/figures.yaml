# Each figure is drawn when one of its programs is in the study. A program that none of them names
# gets a plain one, and so does each sweep.
usm-vs-maps:
  kind: memory
  title: Unified shared memory against manual maps
  caption: >-
    The same three target regions under each way of moving data. The first panel counts the regions
    and their copies; the second, every phase of the process.
  program: setget
  metrics:
    set_through_get: Three target regions
    elapsed: Whole process
  published:
    machine: GH200, nvfortran 25.1, Fortran
    size: 1e9
    note: Single runs, so no intervals. The two time panels are from different runs.
    citation: >-
      P. Bartholomew, "USM: A first look" (2025), for elapsed times and bytes;
      github.com/pbartholomew08/omptgt_setget at ed4377f, a separate run, for the regions' times.
    variants:
      implicit:
        # The sum of the author's Host-Device, Kernel and Device-Host timers.
        metrics: {set_through_get: 104.78, elapsed: 99.31}
        h2d_bytes: 20000000000
        d2h_bytes: 20000000000
      directed:
        metrics: {set_through_get: 66.61, elapsed: 49.96}
        h2d_bytes: 12000001280
        d2h_bytes: 12000000000
      resident:
        metrics: {set_through_get: 0.3168, elapsed: 5.37}
        h2d_bytes: 4000000896
        d2h_bytes: 4000000000
      usm:
        metrics: {set_through_get: 1.027, elapsed: 6.01}

usm-cost:
  kind: cost
  title: What shared memory costs
  caption: >-
    Each shared variant's time over that of its mapped baseline. Most headline metrics are steady
    passes, which leave out migration and copies; the whole process counts every phase.

stream-compilers:
  kind: compilers
  title: STREAM by compiler
  caption: Bandwidth of the passes after the first, on arrays that stay on the device.
  program: stream
  variants: [parallel-for, simd, loop, openacc, tuned]
  metrics: {triad_bandwidth: "Triad, steady passes", dot_bandwidth: "Dot, steady passes"}
  ceilings: &ceilings
    cuda: {label: CUDA kernel}
    device-memcpy: {label: device-to-device copy, metric: memcpy_bandwidth}
    host-memcpy: {label: memcpy on all host threads, metric: memcpy_bandwidth}

stream-unified-memory:
  kind: compilers
  title: STREAM in shared memory
  caption: >-
    The `simd` source in each memory mode. The first pass of the first kernel pays for any
    migration; the steady passes count no transfer.
  program: stream
  variants: [simd, usm, managed, zero-copy]
  devices: [gpu, cpu-device]
  metrics: {triad_bandwidth: "Triad, steady passes", copy_first_pass: "Copy, first pass"}

transpose-compilers:
  kind: compilers
  title: Matrix transpose by compiler
  caption: Bandwidth of the passes after the first, counting one read and one write of the matrix.
  program: transpose
  variants: [naive, tiled, shared-tile, openacc, openacc-cache, tuned, tuned-tile]
  metrics: {transpose_bandwidth: "Transpose, steady passes"}
  ceilings: *ceilings

laplace-compilers:
  kind: compilers
  title: Laplace by compiler
  caption: Bandwidth of a steady Jacobi step with each reduction, its launch included.
  program: laplace
  variants: [combined, openacc, tuned]
  metrics: {max_bandwidth: Max reduction, sum_bandwidth: Sum reduction, none_bandwidth: No reduction}
  ceilings: *ceilings

host-vs-target:
  kind: compilers
  title: Target regions on the host
  caption: >-
    A plain `parallel for` against target regions that reach the host by each route. `parallel-for`
    and `combined` are target regions that were compiled for the host.
  program: [stream, laplace]
  variants: [host-parallel-for, parallel-for, combined, host-if-false, host-disabled, host-metadirective]
  devices: host
  metrics: {triad: "Triad, one steady pass", max: "Step with a max reduction, one steady pass"}

gpp-compilers:
  kind: compilers
  title: GPP by compiler
  caption: Arithmetic rate of the self-energy kernel's steady passes, with no transfer counted.
  program: gpp
  variants: [combined, simd, split, openacc, tuned]
  metrics: {gpp_flops: "Self-energy, steady passes"}
  ceilings: {cuda: {label: CUDA kernel}}

spec-style:
  kind: programs
  title: SPEC-style programs by compiler
  caption: >-
    One steady pass of each program, with bt before its fix. These are our own programs, and give no
    SPEC result.
  program: [stencil, lbm, mriq, ep, cg, sp, bt]
  variants: mapped
  metrics: {solve: One steady pass}

bt-loop-mapping:
  kind: compilers
  title: bt before and after its fix
  caption: >-
    `mapped` has `parallel for` on the outer loop and `simd` on the inner one. `inner-parallel` moves
    `parallel for` to the inner loop.
  program: bt
  variants: [mapped, inner-parallel]
  metrics: {solve: "Sweeps in x, y and z, one steady pass"}
