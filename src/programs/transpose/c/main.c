// First touch: the host's threads write both matrices.
#include "harness.h"

typedef void transpose_kernel(int64_t n, const double *in, double *out);

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  transpose_kernel *transpose = (transpose_kernel *)variant_function("transpose");
  const int64_t n = problem_size(), seed = input_seed();
  start_device();

  double *in = allocate_array(n * n, sizeof *in);
  double *out = allocate_array(n * n, sizeof *out);
  lap("allocate");

#pragma omp parallel for
  for (int64_t i = 0; i < n * n; i++) {
    in[i] = input_value(i, seed);
    out[i] = 0;
  }
  lap("initialise");

  double *device_in = to_device(in, n * n), *device_out = to_device(out, n * n);
  lap("upload");
  for (int pass = 0; pass < PASSES; pass++) {
    transpose(n, device_in, device_out);
    lap_pass("transpose", 2 * n * n * sizeof *in);
  }
  report_passes();
  from_device(out, device_out, n * n);
  lap("download");

  read_back(out, n * n * sizeof *out);
  lap("read_back");

  int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (int64_t y = 0; y < n; y++)
    for (int64_t x = 0; x < n; x++)
      wrong += differs(out[y * n + x], input_value(x * n + y, seed), 0);
  report_check(wrong, n * n);
}
