#include "gpu.cuh"

#define SHALLOW 2
#define MEDIUM 4
#define DEEP 8
#define STRIP_FUNCTION static __device__ __forceinline__
#include "../strip.h"

// The rows in a strip, and the threads in a block, which are a power of two. A block takes `rows`
// rows of each of its columns, and makes one atomic operation for them.
static const struct Candidate {
  int depth, threads, rows;
} CANDIDATES[] = {
    {DEEP, 256, 32},    // 1
    {MEDIUM, 256, 32},  // 2
    {DEEP, 128, 16},    // 3
    {MEDIUM, 128, 16},  // 4
    {DEEP, 128, 64},    // 5
    {SHALLOW, 256, 16}, // 6
};
constexpr int MOST_THREADS = 256;

enum Reduction { MAX, SUM, NONE };

template <Reduction reduction> static __device__ double combine(double a, double b) {
  return reduction == MAX ? LARGER(a, b) : a + b;
}

template <Reduction reduction, int depth>
static __global__ void sweep(int64_t n, int rows, const double *in, double *out, double *result) {
  const int64_t x = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
  const int64_t first = 1 + (int64_t)blockIdx.y * rows;
  double own = 0;
#pragma unroll 1
  for (int64_t top = first; top < first + rows && top < n - 1; top += depth) {
    const Changes changes = sweep_strip(n, in, out, x, top, depth);
    own = combine<reduction>(own, reduction == MAX ? changes.largest : changes.sum);
  }
  if (reduction == NONE)
    return;
  __shared__ double parts[MOST_THREADS];
  parts[threadIdx.x] = own;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      parts[threadIdx.x] = combine<reduction>(parts[threadIdx.x], parts[threadIdx.x + half]);
  }
  if (threadIdx.x == 0 && reduction == SUM)
    atomicAdd(result, parts[0]);
  // Doubles that are not negative have the order of their bits.
  if (threadIdx.x == 0 && reduction == MAX)
    atomicMax((unsigned long long *)result, (unsigned long long)__double_as_longlong(parts[0]));
}

#define LAUNCH(depth, reduction)                                                                   \
  sweep<reduction, depth><<<blocks, candidate.threads>>>(n, candidate.rows, in, out, result);

template <Reduction reduction>
static void launch(int64_t n, const double *in, double *out, double *result) {
  const Candidate candidate = CHOSEN(CANDIDATES);
  const dim3 blocks(blocks_for(n, candidate.threads), blocks_for(n - 2, candidate.rows));
  AT_DEPTH(candidate.depth, LAUNCH, reduction)
}

template <Reduction reduction> static double reduce(int64_t n, const double *in, double *out) {
  double result = 0;
  static double *device_result = to_device(&result, 1);
  require_success(cudaMemsetAsync(device_result, 0, sizeof result));
  launch<reduction>(n, in, out, device_result);
  require_success(cudaGetLastError());
  from_device(&result, device_result, 1);
  return result;
}

extern "C" double cuda_max(int64_t n, const double *in, double *out) {
  return reduce<MAX>(n, in, out);
}

extern "C" double cuda_sum(int64_t n, const double *in, double *out) {
  return reduce<SUM>(n, in, out);
}

extern "C" void cuda_none(int64_t n, const double *in, double *out) {
  launch<NONE>(n, in, out, nullptr);
  wait_for_device();
}
