// First touch: one host thread writes a, and the host never touches b.
#include "rounds.h"

typedef void set_kernel_get(int64_t n, int64_t reuse, float *a, float *b);

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  set_kernel_get *run = (set_kernel_get *)variant_function("run");
  const int64_t n = problem_size(), seed = input_seed(), reuse = parameter("reuse");
  start_device();
  if (reuse > MOST_ROUNDS)
    refuse("the answer is exact for a reuse of at most 16384");

#ifdef MEMORY_PINNED
  float *a = allocate_pinned(n, sizeof *a);
#else
  float *a = allocate_array(n, sizeof *a);
#endif
  float *b = allocate_array(n, sizeof *b);
  lap("allocate");

  for (int64_t i = 0; i < n; i++)
    a[i] = (float)input_value(i, seed);
  lap("initialise");

  run(n, reuse, a, b);

  read_back(a, n * sizeof *a);
  lap("read_back");

  int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (int64_t i = 0; i < n; i++)
    wrong += differs(a[i], 2 * input_value(i, seed) + (reuse - 1) * STEP, 0);
  report_check(wrong, n);
}
