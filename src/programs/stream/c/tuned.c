// Each step loads `depth` elements before it stores any, which keeps more loads in flight. They lie
// LANES apart, so that neighbouring steps together read one unbroken block. A second, tiny loop
// takes the elements beyond the last whole block. tuned.h has the table of candidates.
#include "tuned.h"

#ifdef SET_GEOMETRY
enum { LANES = 32 };
#else
enum { LANES = 1 };
#endif

// These use the VALUE(index) of the kernel that they stand in.
#define LOAD(k) const double x##k = VALUE(first + k * LANES);
#define STORE(k) out[first + k * LANES] = x##k;
#define ADD(k) sum += x##k;

// clang-format off
#define WHOLE_BLOCKS(depth, loop, use) \
  loop(i, steps) { \
    const int64_t first = i / LANES * (LANES * depth) + i % LANES; \
    UNROLL(depth, LOAD) \
    UNROLL(depth, use) \
  }

#define FOR_EACH_ELEMENT(loop, use) \
  do { \
    const Candidate candidate = CHOSEN(CANDIDATES); \
    const int64_t rest = n % (LANES * candidate.depth), steps = (n - rest) / candidate.depth; \
    AT_DEPTH(candidate.depth, WHOLE_BLOCKS, loop, use) \
    if (rest) { \
      loop(i, rest) { \
        const int64_t first = n - rest + i; \
        LOAD(0) \
        use(0) \
      } \
    } \
  } while (0)
// clang-format on

#define VALUE(i) a[i]
void tuned_copy(int64_t n, const double *a, double *out) {
  FOR_EACH_ELEMENT(TUNED_LOOP, STORE);
}
#undef VALUE

#define VALUE(i) (s * c[i])
void tuned_scale(int64_t n, double s, double *out, const double *c) {
  FOR_EACH_ELEMENT(TUNED_LOOP, STORE);
}
#undef VALUE

#define VALUE(i) (a[i] + b[i])
void tuned_add(int64_t n, const double *a, const double *b, double *out) {
  FOR_EACH_ELEMENT(TUNED_LOOP, STORE);
}
#undef VALUE

#define VALUE(i) (b[i] + s * c[i])
void tuned_triad(int64_t n, double s, double *out, const double *b, const double *c) {
  FOR_EACH_ELEMENT(TUNED_LOOP, STORE);
}
#undef VALUE

#define VALUE(i) (a[i] * b[i])
#define TUNED_SUM(i, count) TUNED_REDUCTION(i, count, +, sum)
double tuned_dot(int64_t n, const double *a, const double *b) {
  double sum = 0;
  FOR_EACH_ELEMENT(TUNED_SUM, ADD);
  return sum;
}
