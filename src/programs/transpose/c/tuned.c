// No shared array and no barrier. Each 32 neighbouring steps move a patch of 32 elements, `patch`
// of them along a row of `in`, and each step takes `depth` patches. With 4 or 8, both the loads and
// the stores fill whole 32-byte sectors. With 2, the loads count on the cache for the other half.
#include "tuned.h"

// The patch of each candidate in tuned.h's table, as a power of two.
static const int PATCH_BITS[] = {2, 2, 3, 1, 3, 2, 2, 3};
enum { WIDTH = 32 };

#define LOAD(k) const double value##k = in[x * n + y + k * patch];
#define STORE(k) out[(y + k * patch) * n + x] = value##k;

// clang-format off
#define TRANSPOSE(depth, bits) \
  const int64_t across = (n + WIDTH - 1) / WIDTH, down = (n + (depth << bits) - 1) / (depth << bits); \
  const int64_t steps = across * down * WIDTH << bits; \
  TUNED_LOOP(i, steps) { \
    const int64_t patch = 1 << bits, column = i >> bits, tile = column / WIDTH; \
    const int64_t x = tile % across * WIDTH + column % WIDTH; \
    const int64_t y = tile / across * depth * patch + (i & (patch - 1)); \
    if (x < n && y + (depth - 1) * patch < n) { \
      UNROLL(depth, LOAD) \
      UNROLL(depth, STORE) \
    } else if (x < n) { \
      for (int64_t row = y; row < n; row += patch) \
        out[row * n + x] = in[x * n + row]; \
    } \
  }
// clang-format on

void tuned_transpose(int64_t n, const double *in, double *out) {
  const Candidate candidate = CHOSEN(CANDIDATES);
  const int bits = CHOSEN(PATCH_BITS);
  AT_DEPTH(candidate.depth, TRANSPOSE, bits)
}
