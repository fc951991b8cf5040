// First touch: the host's threads write all three arrays.
#include "harness.h"

#include <float.h>

typedef void copy_kernel(int64_t n, const double *a, double *c);
typedef void scale_kernel(int64_t n, double s, double *b, const double *c);
typedef void add_kernel(int64_t n, const double *a, const double *b, double *c);
typedef void triad_kernel(int64_t n, double s, double *a, const double *b, const double *c);
typedef double dot_kernel(int64_t n, const double *a, const double *b);

// A pass multiplies a by 0.96, so a skipped kernel shows and nothing overflows.
static const double SCALAR = 0.4;

static void run_passes(int64_t n, double *a, double *b, double *c, double dots[PASSES]) {
  copy_kernel *copy = (copy_kernel *)variant_function("copy");
  scale_kernel *scale = (scale_kernel *)variant_function("scale");
  add_kernel *add = (add_kernel *)variant_function("add");
  triad_kernel *triad = (triad_kernel *)variant_function("triad");
  dot_kernel *dot = (dot_kernel *)variant_function("dot");
  const int64_t bytes = n * sizeof *a;

  double *device_a = to_device(a, n), *device_b = to_device(b, n), *device_c = to_device(c, n);
  lap("upload");
  for (int pass = 0; pass < PASSES; pass++) {
    copy(n, device_a, device_c);
    lap_pass("copy", 2 * bytes);
    scale(n, SCALAR, device_b, device_c);
    lap_pass("scale", 2 * bytes);
    add(n, device_a, device_b, device_c);
    lap_pass("add", 3 * bytes);
    triad(n, SCALAR, device_a, device_b, device_c);
    lap_pass("triad", 3 * bytes);
    dots[pass] = dot(n, device_a, device_b);
    lap_pass("dot", 2 * bytes);
  }
  report_passes();
  from_device(a, device_a, n);
  from_device(b, device_b, n);
  from_device(c, device_c, n);
  lap("download");
}

// Summed in blocks, so that its own rounding stays far below the tolerance.
static double input_sum_of_squares(int64_t n, int64_t seed) {
  double total = 0;
#pragma omp parallel for reduction(+ : total)
  for (int64_t first = 0; first < n; first += 4096) {
    double block = 0;
    for (int64_t i = first; i < n && i < first + 4096; i++)
      block += input_value(i, seed) * input_value(i, seed);
    total += block;
  }
  return total;
}

// Every kernel is linear, so each element is its input times a factor that follows the same steps.
static int64_t count_wrong(int64_t n, int64_t seed, const double *a, const double *b,
                           const double *c, const double dots[PASSES]) {
  const double tolerance = 8 * PASSES * DBL_EPSILON;
  const double sum_tolerance = tolerance + 16 * sqrt((double)n) * DBL_EPSILON;
  const double squares = input_sum_of_squares(n, seed);
  double a_factor = 1, b_factor = 0, c_factor = 0;
  int64_t wrong = 0;
  for (int pass = 0; pass < PASSES; pass++) {
    b_factor = SCALAR * a_factor;
    c_factor = a_factor + b_factor;
    a_factor = b_factor + SCALAR * c_factor;
    wrong += differs(dots[pass], a_factor * b_factor * squares, sum_tolerance);
  }
#pragma omp parallel for reduction(+ : wrong)
  for (int64_t i = 0; i < n; i++) {
    const double input = input_value(i, seed);
    wrong += differs(a[i], a_factor * input, tolerance);
    wrong += differs(b[i], b_factor * input, tolerance);
    wrong += differs(c[i], c_factor * input, tolerance);
  }
  return wrong;
}

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  const int64_t n = problem_size(), seed = input_seed();
  start_device();

  double *a = allocate_array(n, sizeof *a);
  double *b = allocate_array(n, sizeof *b);
  double *c = allocate_array(n, sizeof *c);
  lap("allocate");

#pragma omp parallel for
  for (int64_t i = 0; i < n; i++) {
    a[i] = input_value(i, seed);
    b[i] = c[i] = 0;
  }
  lap("initialise");

  double dots[PASSES];
  run_passes(n, a, b, c, dots);

  read_back(a, n * sizeof *a);
  read_back(b, n * sizeof *b);
  read_back(c, n * sizeof *c);
  lap("read_back");

  report_check(count_wrong(n, seed, a, b, c, dots), 3 * n + PASSES);
}
