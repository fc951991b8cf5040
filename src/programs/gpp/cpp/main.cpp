// First touch: the host's threads write every array.
#include "../gpp.hpp"

#include <cfloat>
#include <complex>

typedef void gpp_kernel(GPP_PARAMETERS, Triple *result);

// The mini-app runs its kernel once, and one pass can take many seconds.
constexpr int GPP_PASSES = 3;

template <typename Item> static Item *allocate(int64_t count) {
  return (Item *)allocate_array(count, sizeof(Item));
}

template <typename Item> static const Item *upload(Item *array, int64_t count) {
  return (const Item *)to_device((double *)array, count * (sizeof(Item) / sizeof(double)));
}

// Both parts lie in [0, 1), around the mini-app's constant 0.5 + 0.5i. No pole is near a frequency.
static void fill(Complex *array, int64_t count, int64_t seed) {
#pragma omp parallel for
  for (int64_t i = 0; i < count; i++)
    array[i] = {input_value(2 * i, seed) - 1, input_value(5 * i + 1, seed) - 1};
}

static std::complex<double> standard(Complex value) {
  return {value.re, value.im};
}

static double size_of(std::complex<double> value) {
  return fabs(value.real()) + fabs(value.imag());
}

struct Answer {
  double re, im;
  // At least the sum of the terms' magnitudes, which rounding errors are proportional to.
  double scale;
};

// For one row, the sum over bands and the sum over plane waves are independent factors. This shares
// no arithmetic with the kernels, and costs a small part of theirs.
static Answer factorised_sum(GPP_PARAMETERS, double frequency) {
  double re = 0, im = 0, scale = 0;
#pragma omp parallel for reduction(+ : re, im, scale)
  for (int64_t p = 0; p < rows; p++) {
    const int64_t g = r[q[p]];
    std::complex<double> over_bands, over_waves;
    double band_sizes = 0, wave_sizes = 0;
    for (int64_t n = 0; n < bands; n++) {
      const auto term = conj(standard(M[n * waves + g])) * standard(N[n * waves + g]);
      over_bands += term;
      band_sizes += size_of(term);
    }
    for (int64_t j = 0; j < waves; j++) {
      // Dividing by a complex number would be a slow library call.
      const auto gap = frequency - standard(W[p * waves + j]);
      const auto term = standard(E[p * waves + j]) * conj(gap) / norm(gap);
      over_waves += term;
      wave_sizes += size_of(term);
    }
    const auto factor = 0.5 * v[g] * standard(W[p * waves + g]);
    const auto row = factor * over_bands * over_waves;
    re += row.real();
    im += row.imag();
    scale += size_of(factor) * band_sizes * wave_sizes;
  }
  return {re, im, scale};
}

static int count_wrong(Complex sum, Answer answer, double tolerance) {
  const double bound = tolerance * answer.scale;
  return is_off(sum.re, answer.re, bound) + is_off(sum.im, answer.im, bound);
}

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  gpp_kernel *kernel = (gpp_kernel *)variant_function("gpp");
  // 32768 plane waves give the mini-app's default problem: 512 bands and 1638 rows.
  const int64_t waves = problem_size(), seed = input_seed();
  const int64_t bands = waves < 64 ? 1 : waves / 64, rows = waves < 20 ? 1 : waves / 20;
  start_device();

  Complex *M = allocate<Complex>(bands * waves), *N = allocate<Complex>(bands * waves);
  Complex *E = allocate<Complex>(rows * waves), *W = allocate<Complex>(rows * waves);
  double *v = allocate<double>(waves);
  int64_t *q = allocate<int64_t>(rows), *r = allocate<int64_t>(waves + 1);
  lap("allocate");

  fill(M, bands * waves, seed);
  fill(N, bands * waves, seed + 250007);
  fill(E, rows * waves, seed + 500009);
  fill(W, rows * waves, seed + 750019);
  for (int64_t j = 0; j < waves; j++)
    v[j] = input_value(j, seed);
  for (int64_t p = 0; p < rows; p++)
    q[p] = (p + 1) * waves / rows;
  // The mini-app's r changes only the last index, so a kernel that left it out would pass.
  for (int64_t j = 0; j <= waves; j++)
    r[j] = (j + 1 + seed % 7) % waves;
  lap("initialise");

  const Complex *device_M = upload(M, bands * waves), *device_N = upload(N, bands * waves);
  const Complex *device_E = upload(E, rows * waves), *device_W = upload(W, rows * waves);
  const double *device_v = upload(v, waves);
  const int64_t *device_q = upload(q, rows), *device_r = upload(r, waves + 1);
  lap("upload");

  Triple results[GPP_PASSES];
  for (Triple &result : results) {
    kernel(bands, rows, waves, device_M, device_N, device_E, device_W, device_v, device_q, device_r,
           &result);
    lap_work("gpp", 0, FLOPS_A_BAND * bands * rows * waves);
  }
  report_passes();

  const Answer low = factorised_sum(GPP_ARGUMENTS, LOW),
               middle = factorised_sum(GPP_ARGUMENTS, MIDDLE),
               high = factorised_sum(GPP_ARGUMENTS, HIGH);
  // A term's own rounding, that of the sum over bands, and a random walk over the other two sums.
  const double tolerance = (32 + bands + 16 * sqrt((double)(rows * waves))) * DBL_EPSILON;
  int64_t wrong = 0;
  for (const Triple &result : results)
    wrong += count_wrong(result.low, low, tolerance) +
             count_wrong(result.middle, middle, tolerance) +
             count_wrong(result.high, high, tolerance);
  report_check(wrong, 6 * GPP_PASSES);
}
