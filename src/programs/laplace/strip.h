// One thread's work in the tuned and CUDA kernels: `depth` rows of one column. All its loads come
// before its stores, so they are in flight together and a row serves those above and below it.
// Whoever includes this defines unroll.h's three depths, and STRIP_FUNCTION for the words before a
// function.
#pragma once

#include "laplace.h"
#include "unroll.h"

typedef struct {
  double largest, sum;
} Changes;

#define LOAD(k) const double old##k = in[k * n], mean##k = MEAN_AROUND(in, n, k * n);
#define STORE(k)                                                                                   \
  out[k * n] = mean##k;                                                                            \
  largest = LARGER(largest, fabs(mean##k - old##k));                                               \
  sum += (mean##k - old##k) * (mean##k - old##k);

#define ROWS(depth, load, store) UNROLL(depth, load) UNROLL(depth, store)

// Every caller's depth is a constant, so a kernel holds the code of one depth only.
STRIP_FUNCTION Changes sweep_strip(int64_t n, const double *in, double *out, int64_t x, int64_t top,
                                   int depth) {
  double largest = 0, sum = 0;
  if (x >= 1 && x < n - 1) {
    in += top * n + x;
    out += top * n + x;
    if (top + depth < n) {
      AT_DEPTH(depth, ROWS, LOAD, STORE)
    } else {
      for (int64_t y = top; y < n - 1; y++, in += n, out += n) {
        LOAD(0)
        STORE(0)
      }
    }
  }
  const Changes changes = {largest, sum};
  return changes;
}
