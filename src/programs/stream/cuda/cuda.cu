#include "gpu.cuh"

constexpr int THREADS = 256;
// Enough blocks to fill any current GPU, and few enough that their atomic additions cost nothing.
constexpr unsigned DOT_BLOCKS = 2048;

static __device__ int64_t thread_index() {
  return (int64_t)blockIdx.x * THREADS + threadIdx.x;
}

static __global__ void copy(int64_t n, const double *a, double *c) {
  const int64_t i = thread_index();
  if (i < n)
    c[i] = a[i];
}

static __global__ void scale(int64_t n, double s, double *b, const double *c) {
  const int64_t i = thread_index();
  if (i < n)
    b[i] = s * c[i];
}

static __global__ void add(int64_t n, const double *a, const double *b, double *c) {
  const int64_t i = thread_index();
  if (i < n)
    c[i] = a[i] + b[i];
}

static __global__ void triad(int64_t n, double s, double *a, const double *b, const double *c) {
  const int64_t i = thread_index();
  if (i < n)
    a[i] = b[i] + s * c[i];
}

static __global__ void dot(int64_t n, const double *a, const double *b, double *total) {
  __shared__ double sums[THREADS];
  double sum = 0;
#pragma unroll 4
  for (int64_t i = thread_index(); i < n; i += (int64_t)DOT_BLOCKS * THREADS)
    sum += a[i] * b[i];
  sums[threadIdx.x] = sum;
  for (unsigned half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    atomicAdd(total, sums[0]);
}

extern "C" void cuda_copy(int64_t n, const double *a, double *c) {
  copy<<<blocks_for(n, THREADS), THREADS>>>(n, a, c);
  wait_for_device();
}

extern "C" void cuda_scale(int64_t n, double s, double *b, const double *c) {
  scale<<<blocks_for(n, THREADS), THREADS>>>(n, s, b, c);
  wait_for_device();
}

extern "C" void cuda_add(int64_t n, const double *a, const double *b, double *c) {
  add<<<blocks_for(n, THREADS), THREADS>>>(n, a, b, c);
  wait_for_device();
}

extern "C" void cuda_triad(int64_t n, double s, double *a, const double *b, const double *c) {
  triad<<<blocks_for(n, THREADS), THREADS>>>(n, s, a, b, c);
  wait_for_device();
}

extern "C" double cuda_dot(int64_t n, const double *a, const double *b) {
  double sum = 0;
  static double *device_sum = to_device(&sum, 1);
  require_success(cudaMemsetAsync(device_sum, 0, sizeof sum));
  dot<<<DOT_BLOCKS, THREADS>>>(n, a, b, device_sum);
  require_success(cudaGetLastError());
  from_device(&sum, device_sum, 1);
  return sum;
}
