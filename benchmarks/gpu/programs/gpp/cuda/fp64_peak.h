#pragma once

// Zero for a card that isn't known. A multiprocessor's multiply-adds in each clock are from the
// CUDA C++ Programming Guide's table "Throughput of Native Arithmetic Instructions".
static inline double fp64_peak_gflops(int major, int minor, int multiprocessors, int clock_khz) {
  const int capability = 10 * major + minor;
  const int multiply_adds = capability == 80 ? 32 : capability == 90 ? 64 : 0;
  return 2e-6 * multiply_adds * multiprocessors * clock_khz;
}
