# One visit to a GPU, most valuable first. Each part is a kit that stands alone.
# Cases are shell patterns of case ids, and a sweep's best brings its search along.
# A part's `steps` must fit its budget by the estimate. Its `spare` steps use what time is left.

# Where each study's config/ is, from this folder.
studies: {targets: ., paper: ../..}

# What the estimate takes a launch to cost. The first match counts. These are assumptions: a second
# to start the driver, pageable copies at 8 GB/s, and the host's work spread over 16 cores.
seconds_a_launch:
  probe.*: 1.5
  gpp.nominal-peak.*: 1
  stream.babelstream.*: 6
  stream.device-memcpy.*.268435456: 2.5
  stream.*.268435456*: 3.5
  setget.implicit.*: 12
  setget.directed.*: 9
  # Pinning 4 GB is slow.
  setget.zero-copy.*: 7.5
  setget.pipelined.*: 6
  setget.*: 5
  derived-types.*: 8
  stream.*: 1.8
  transpose.*.8192: 1.5
  "*": 2.5

parts:
  1-stream:
    study: targets
    budget: 420
    steps:
      - title: Smoke test of each toolchain, and of CUPTI
        cases: [probe.*]
        samples: 1
        traced: [probe.*.c.*, probe.cuda.*]
      - title: STREAM targets
        cases: &stream [stream.*]
        samples: 6
        traced: [stream.babelstream.*]
    spare:
      - {cases: *stream, samples: 12}

  # These targets ask for the best OpenMP, and GCC's is too far behind Clang's to be worth a search.
  2-kernels:
    study: targets
    budget: 415
    steps:
      - {title: Transpose targets, cases: &transpose [transpose.*.clang-gpu.*, transpose.*.nvcc.*], samples: 6}
      - {title: Laplace targets, cases: &laplace [laplace.*.clang-gpu.*, laplace.*.nvcc.*], samples: 6}
      - {title: GPP targets, cases: &gpp [gpp.*.clang-gpu.*, gpp.*.nvcc.*], samples: 6}
      - {title: Pipelined setget, cases: &setget [setget.*.clang-gpu.*], samples: 6}
    spare:
      - {cases: *transpose, samples: 12}
      - {cases: *laplace, samples: 12}
      - {cases: *gpp, samples: 12}
      - {cases: *setget, samples: 12}

  3-memory:
    study: paper
    budget: 425
    steps:
      - title: USM against maps, in Fortran
        cases: &fortran
          - setget.implicit.fortran.gcc-gpu.1000000000
          - setget.directed.fortran.gcc-gpu.1000000000
          - setget.resident.fortran.gcc-gpu.1000000000
          - setget.zero-copy.fortran.gcc-gpu.1000000000
          - setget.usm.fortran.gcc-gpu.1000000000
        samples: 1
        traced: *fortran
      - title: USM against maps, in C
        cases: &c
          - setget.implicit.c.clang-gpu.1000000000
          - setget.directed.c.clang-gpu.1000000000
          - setget.resident.c.clang-gpu.1000000000
          - setget.zero-copy.c.clang-gpu.1000000000
          - setget.usm.c.clang-gpu.1000000000
        samples: 1
        traced: *c
      - {title: "In Fortran, with intervals", cases: *fortran, samples: 6}
    spare:
      - {title: "In C, with intervals", cases: *c, samples: 6}

  4-compilers:
    study: paper
    budget: 230
    steps:
      - title: STREAM by compiler
        cases: &compilers
          - stream.parallel-for.*-gpu.67108864
          - stream.simd.*-gpu.67108864
          - stream.loop.*-gpu.67108864
          - stream.tuned.*-gpu.67108864
          - stream.*.nvcc.67108864
        samples: 6
      - title: Transpose by compiler
        cases: &transposes
          - transpose.naive.*-gpu.8192
          - transpose.*tile*.*-gpu.8192
          - transpose.tuned.*-gpu.8192
          - transpose.*.nvcc.8192
        samples: 1
    spare:
      - title: The forums' claims
        cases: &forums [derived-types.nested.*.gcc-gpu.*, derived-types.reduction-zero-copy.*.gcc-gpu.*]
        samples: 1
        traced: *forums
      - title: Laplace by compiler
        cases: &laplaces [laplace.combined.*-gpu.16384, laplace.tuned.*-gpu.16384, laplace.*.nvcc.16384]
        samples: 1
      - {cases: *transposes, samples: 6}
      - {cases: *forums, samples: 6}
      - {cases: *laplaces, samples: 6}
