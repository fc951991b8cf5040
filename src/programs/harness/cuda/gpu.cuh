// Lets the CUDA baselines build with nvcc and with hipcc.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "harness.h"

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define cudaDeviceSynchronize hipDeviceSynchronize
#define cudaError_t hipError_t
#define cudaGetErrorString hipGetErrorString
#define cudaGetLastError hipGetLastError
#define cudaMalloc hipMalloc
#define cudaMemcpy hipMemcpy
#define cudaMemcpyDeviceToDevice hipMemcpyDeviceToDevice
#define cudaMemcpyDeviceToHost hipMemcpyDeviceToHost
#define cudaMemcpyHostToDevice hipMemcpyHostToDevice
#define cudaMemsetAsync hipMemsetAsync
#define cudaSuccess hipSuccess
#endif

inline void require_success(cudaError_t result) {
  if (result != cudaSuccess) {
    fprintf(stderr, "error: %s\n", cudaGetErrorString(result));
    exit(EXIT_FAILURE);
  }
}

// A target region returns when it is done, so the baselines wait too.
inline void wait_for_device() {
  require_success(cudaGetLastError());
  require_success(cudaDeviceSynchronize());
}

inline unsigned blocks_for(int64_t count, int per_block) {
  return (unsigned)((count + per_block - 1) / per_block);
}
