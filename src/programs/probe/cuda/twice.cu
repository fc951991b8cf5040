#include "gpu.cuh"

static __global__ void twice(int64_t n, double *a) {
  for (int64_t i = threadIdx.x; i < n; i += blockDim.x)
    a[i] = 2 * a[i];
}

extern "C" void twice_run(int64_t n, double *a) {
  double *device_a = to_device(a, n);
  twice<<<1, 256>>>(n, device_a);
  wait_for_device();
  from_device(a, device_a, n);
}
