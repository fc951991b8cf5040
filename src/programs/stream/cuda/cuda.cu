#include "gpu.cuh"

// The threads in a block, which are a power of two, and the most blocks in dot: enough to fill a
// GPU, and few enough that their atomic additions cost nothing.
static const struct {
  unsigned threads, dot_blocks;
} CANDIDATES[] = {
    {256, 2048},  // 1
    {512, 528},   // 2
    {1024, 264},  // 3
    {256, 16384}, // 4
};
constexpr int MOST_THREADS = 1024;

static unsigned threads() {
  return CHOSEN(CANDIDATES).threads;
}

static __device__ int64_t thread_index() {
  return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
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
  __shared__ double sums[MOST_THREADS];
  double sum = 0;
  const int64_t stride = (int64_t)gridDim.x * blockDim.x;
  int64_t i = thread_index();
  // Eight loads in flight.
  for (; i + 3 * stride < n; i += 4 * stride)
    sum += a[i] * b[i] + a[i + stride] * b[i + stride] + a[i + 2 * stride] * b[i + 2 * stride] +
           a[i + 3 * stride] * b[i + 3 * stride];
  for (; i < n; i += stride)
    sum += a[i] * b[i];
  sums[threadIdx.x] = sum;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0)
    atomicAdd(total, sums[0]);
}

extern "C" void cuda_copy(int64_t n, const double *a, double *c) {
  copy<<<blocks_for(n, threads()), threads()>>>(n, a, c);
  wait_for_device();
}

extern "C" void cuda_scale(int64_t n, double s, double *b, const double *c) {
  scale<<<blocks_for(n, threads()), threads()>>>(n, s, b, c);
  wait_for_device();
}

extern "C" void cuda_add(int64_t n, const double *a, const double *b, double *c) {
  add<<<blocks_for(n, threads()), threads()>>>(n, a, b, c);
  wait_for_device();
}

extern "C" void cuda_triad(int64_t n, double s, double *a, const double *b, const double *c) {
  triad<<<blocks_for(n, threads()), threads()>>>(n, s, a, b, c);
  wait_for_device();
}

extern "C" double cuda_dot(int64_t n, const double *a, const double *b) {
  double sum = 0;
  static double *device_sum = to_device(&sum, 1);
  require_success(cudaMemsetAsync(device_sum, 0, sizeof sum));
  const unsigned needed = blocks_for(n, threads()), most = CHOSEN(CANDIDATES).dot_blocks;
  const unsigned blocks = needed < most ? needed : most;
  dot<<<blocks, threads()>>>(n, a, b, device_sum);
  require_success(cudaGetLastError());
  from_device(&sum, device_sum, 1);
  return sum;
}
