// The harness's device operations in CUDA. c/device.c has the same ones for OpenMP.
#include "gpu.cuh"

static __global__ void empty_kernel() {}

void start_device() {
  empty_kernel<<<1, 1>>>();
  wait_for_device();
  lap("startup");
  report_device(1);
}

double *to_device(double *host, int64_t count) {
  double *device;
  require_success(cudaMalloc(&device, count * sizeof *host));
  require_success(cudaMemcpy(device, host, count * sizeof *host, cudaMemcpyHostToDevice));
  wait_for_device();
  return device;
}

void from_device(double *host, double *device, int64_t count) {
  require_success(cudaMemcpy(host, device, count * sizeof *host, cudaMemcpyDeviceToHost));
}

void device_copy(double *to, const double *from, int64_t count) {
  require_success(cudaMemcpy(to, from, count * sizeof *to, cudaMemcpyDeviceToDevice));
  wait_for_device();
}
