#include "harness.h"

typedef void kernel(int64_t n, double *a);

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  kernel *run = (kernel *)variant_function("run");
  const int64_t n = problem_size(), seed = input_seed();
  start_device();
  double *a = allocate_array(n, sizeof *a);
  for (int64_t i = 0; i < n; i++)
    a[i] = input_value(i, seed);
  lap("initialise");
  run(n, a);
  lap("kernel");
  int64_t wrong = 0;
  for (int64_t i = 0; i < n; i++)
    wrong += differs(a[i], 2 * input_value(i, seed), 0);
  report_check(wrong, n);
}
