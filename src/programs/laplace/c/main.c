// First touch: the host's threads write both grids.
//
// The input is a bilinear surface, which sweeps leave alone, and three products of sines, which
// each sweep multiplies by a known factor. So every grid and every change is known without
// sweeping.
#include "../laplace.h"

#include <float.h>

typedef double reducing_kernel(int64_t n, const double *in, double *out);
typedef void plain_kernel(int64_t n, const double *in, double *out);

enum { MODES = 3, SWEEPS = 3 * PASSES };

// The rounding in one value: values stay below 10, and a mean never enlarges an earlier error.
static const double ROUNDING = 10 * (2 * SWEEPS + 32) * DBL_EPSILON;

typedef struct {
  int64_t n;
  // Each mode's sine along x and along y, and its height after each number of sweeps.
  double *sines[MODES][2], heights[SWEEPS + 1][MODES];
} Solution;

static Solution make_solution(int64_t n, int64_t seed, double *sines) {
  // A rough mode and two smooth ones, all slow to fade. With these odd and even numbers of half
  // waves, the largest change has no mirror image, and changes its sign and its side each pass.
  const double roughness[MODES][2] = {{0.92, 0.88}, {0.06, 0.10}, {0.12, 0.03}};
  const int least_waves[MODES][2] = {{1, 1}, {2, 1}, {1, 2}};
  const double step = acos(-1.0) / (double)(n - 1);
  Solution solution = {.n = n};
  for (int mode = 0; mode < MODES; mode++) {
    double factor = 0;
    for (int axis = 0; axis < 2; axis++) {
      const double share = roughness[mode][axis] + 0.04 * (input_value(2 * mode + axis, seed) - 1);
      const int64_t waves = least_waves[mode][axis] + 2 * (int64_t)(share * (double)(n - 1) / 2);
      double *sine = solution.sines[mode][axis] = sines + (2 * mode + axis) * n;
      for (int64_t i = 0; i < n; i++)
        sine[i] = sin(step * (double)(waves * i % (2 * (n - 1))));
      factor += cos(step * (double)waves) / 2;
    }
    for (int sweep = 0; sweep <= SWEEPS; sweep++)
      solution.heights[sweep][mode] = input_value(6 + mode, seed) / 2 * pow(factor, sweep);
  }
  return solution;
}

static inline double modes_at(const Solution *solution, const double heights[MODES], int64_t x,
                              int64_t y) {
  double sum = 0;
  for (int mode = 0; mode < MODES; mode++)
    sum += heights[mode] * solution->sines[mode][1][y] * solution->sines[mode][0][x];
  return sum;
}

static inline double value_at(const Solution *solution, int sweeps, int64_t x, int64_t y) {
  const double spacing = 1 / (double)solution->n, right = spacing * x, down = spacing * y;
  return 4 + right + 2 * right * down + modes_at(solution, solution->heights[sweeps], x, y);
}

// Sweeps go back and forth between the grids, and an odd number of them ends in b.
static void run_passes(int64_t n, double *a, double *b, double largest[PASSES],
                       double sums[PASSES]) {
  reducing_kernel *with_max = (reducing_kernel *)variant_function("max");
  reducing_kernel *with_sum = (reducing_kernel *)variant_function("sum");
  plain_kernel *with_none = (plain_kernel *)variant_function("none");
  const int64_t bytes = 2 * (n - 2) * (n - 2) * sizeof *a;

  double *grids[2] = {to_device(a, n * n), to_device(b, n * n)};
  lap("upload");
  for (int pass = 0; pass < PASSES; pass++) {
    double *first = grids[pass % 2], *second = grids[1 - pass % 2];
    largest[pass] = with_max(n, first, second);
    lap_pass("max", bytes);
    sums[pass] = with_sum(n, second, first);
    lap_pass("sum", bytes);
    with_none(n, first, second);
    lap_pass("none", bytes);
  }
  report_passes();
  from_device(b, grids[1], n * n);
  lap("download");
}

// No sine exceeds 1, which bounds each row. Few rows can beat the largest so far, and only those
// are searched.
static double largest_of_modes(const Solution *solution, const double heights[MODES]) {
  double largest = 0;
  for (int64_t y = 1; y < solution->n - 1; y++) {
    double bound = 0;
    for (int mode = 0; mode < MODES; mode++)
      bound += fabs(heights[mode] * solution->sines[mode][1][y]);
    if (bound > largest)
      for (int64_t x = 1; x < solution->n - 1; x++) {
        const double size = fabs(modes_at(solution, heights, x, y));
        largest = LARGER(largest, size);
      }
  }
  return largest;
}

// The square of a sum of modes is a sum over pairs of them. Over the grid, each pair adds up to a
// sum along x times a sum along y.
static double sum_of_squared_modes(const Solution *solution, const double heights[MODES]) {
  double sum = 0;
  for (int one = 0; one < MODES; one++)
    for (int other = 0; other < MODES; other++) {
      double along[2] = {0, 0};
      for (int axis = 0; axis < 2; axis++)
        for (int64_t i = 1; i < solution->n - 1; i++)
          along[axis] += solution->sines[one][axis][i] * solution->sines[other][axis][i];
      sum += heights[one] * heights[other] * along[0] * along[1];
    }
  // Rounding could take a sum near zero below it.
  return fabs(sum);
}

static int count_wrong_reductions(const Solution *solution, int pass, double largest, double sum) {
  const int64_t n = solution->n;
  const double (*heights)[MODES] = solution->heights + 3 * pass;
  double first[MODES], second[MODES];
  for (int mode = 0; mode < MODES; mode++) {
    first[mode] = heights[1][mode] - heights[0][mode];
    second[mode] = heights[2][mode] - heights[1][mode];
  }
  const double true_largest = largest_of_modes(solution, first);
  const double true_sum = sum_of_squared_modes(solution, second);
  // Each change may be off by two roundings, and adding n² squares loses about n epsilons.
  const double spread = 2 * ROUNDING * n;
  const double sum_bound = spread * (2 * sqrt(true_sum) + spread) + 16 * n * DBL_EPSILON * true_sum;
  return is_off(largest, true_largest, 2 * ROUNDING) + is_off(sum, true_sum, sum_bound);
}

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  const int64_t n = problem_size();
  start_device();
  if (n < 3)
    refuse("a grid needs 3 rows to have an interior");

  double *a = allocate_array(n * n, sizeof *a);
  double *b = allocate_array(n * n, sizeof *b);
  double *sines = allocate_array(2 * MODES * n, sizeof *sines);
  lap("allocate");

  const Solution solution = make_solution(n, input_seed(), sines);
#pragma omp parallel for
  for (int64_t y = 0; y < n; y++)
    for (int64_t x = 0; x < n; x++)
      a[y * n + x] = b[y * n + x] = value_at(&solution, 0, x, y);
  lap("initialise");

  double largest[PASSES], sums[PASSES];
  run_passes(n, a, b, largest, sums);

  read_back(b, n * n * sizeof *b);
  lap("read_back");

  int64_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (int64_t y = 0; y < n; y++)
    for (int64_t x = 0; x < n; x++)
      wrong += is_off(b[y * n + x], value_at(&solution, SWEEPS, x, y), ROUNDING);
  for (int pass = 0; pass < PASSES; pass++)
    wrong += count_wrong_reductions(&solution, pass, largest[pass], sums[pass]);
  report_check(wrong, n * n + 2 * PASSES);
}
