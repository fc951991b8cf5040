#include "harness.h"

void measure_copy_ceiling(int64_t count) {
  const int64_t seed = input_seed();
  start_device();
  double *source = allocate_array(count, sizeof *source);
  double *copy = allocate_array(count, sizeof *copy);
  lap("allocate");
#pragma omp parallel for
  for (int64_t i = 0; i < count; i++) {
    source[i] = input_value(i, seed);
    copy[i] = 0;
  }
  lap("initialise");
  double *device_source = to_device(source, count), *device_target = to_device(copy, count);
  lap("upload");
  for (int pass = 0; pass < PASSES; pass++) {
    device_copy(device_target, device_source, count);
    lap_pass("memcpy", 2 * count * sizeof *copy);
  }
  report_passes();
  from_device(copy, device_target, count);
  lap("download");
  int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (int64_t i = 0; i < count; i++)
    wrong += differs(copy[i], input_value(i, seed), 0);
  report_check(wrong, count);
}
