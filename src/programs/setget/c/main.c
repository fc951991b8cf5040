// First touch: one host thread writes a, and the host never touches b.
#include "harness.h"

typedef void set_kernel_get(int64_t n, float *a, float *b);

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  set_kernel_get *run = (set_kernel_get *)variant_function("run");
  const int64_t n = problem_size(), seed = input_seed();
  start_device();

  float *a = allocate_array(n, sizeof *a);
  float *b = allocate_array(n, sizeof *b);
  lap("allocate");

  for (int64_t i = 0; i < n; i++)
    a[i] = (float)input_value(i, seed);
  lap("initialise");

  run(n, a, b);

  read_back(a, n * sizeof *a);
  lap("read_back");

  int64_t wrong = 0;
  for (int64_t i = 0; i < n; i++)
    wrong += differs(a[i], 2 * input_value(i, seed), 0);
  report_check(wrong, n);
}
