// UNROLL(4, step) is step(0) step(1) step(2) step(3). The depth is a power of two, up to 32.
// It stands in for a loop over a small array: on a GPU, GCC 12 can give all the lanes of a simd
// loop one copy of an inlined function's array, and the answer is then wrong.
#pragma once

// clang-format off
#define UNROLL(depth, step) UNROLL_NUMBER(depth, step)
#define UNROLL_NUMBER(depth, step) UNROLL_##depth(step)
#define UNROLL_1(step) step(0)
#define UNROLL_2(step) step(0) step(1)
#define UNROLL_4(step) UNROLL_2(step) step(2) step(3)
#define UNROLL_8(step) UNROLL_4(step) step(4) step(5) step(6) step(7)
#define UNROLL_16(step) \
  UNROLL_8(step) step(8) step(9) step(10) step(11) step(12) step(13) step(14) step(15)
#define UNROLL_32(step) \
  UNROLL_16(step) step(16) step(17) step(18) step(19) step(20) step(21) step(22) step(23) \
  step(24) step(25) step(26) step(27) step(28) step(29) step(30) step(31)

// Compiles code(DEPTH, ...) for each of the includer's depths, SHALLOW, MEDIUM and DEEP, and runs
// the one that equals `depth`.
#define AT_DEPTH(depth, code, ...) \
  switch (depth) { \
  case SHALLOW: { code(SHALLOW, __VA_ARGS__) } break; \
  case MEDIUM: { code(MEDIUM, __VA_ARGS__) } break; \
  case DEEP: { code(DEEP, __VA_ARGS__) } break; \
  }
// clang-format on
