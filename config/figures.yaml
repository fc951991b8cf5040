# Each figure is drawn when its program is in the study.
usm-vs-maps:
  kind: memory
  title: Unified shared memory against manual maps
  program: setget
  metrics:
    set_through_get: Set through get (three target regions)
    elapsed: Whole process (all phases)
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

stream-compilers:
  kind: compilers
  title: STREAM by compiler
  program: stream
  metrics:
    copy_bandwidth: Copy
    scale_bandwidth: Scale
    add_bandwidth: Add
    triad_bandwidth: Triad
    dot_bandwidth: Dot
  ceilings: &ceilings
    cuda: {label: CUDA kernel}
    device-memcpy: {label: device-to-device copy, metric: memcpy_bandwidth}
    host-memcpy: {label: memcpy on all host threads, metric: memcpy_bandwidth}

transpose-compilers:
  kind: compilers
  title: Matrix transpose by compiler
  program: transpose
  metrics:
    transpose_bandwidth: Transpose
  ceilings: *ceilings
