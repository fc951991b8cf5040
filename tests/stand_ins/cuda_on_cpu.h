// As much of CUDA as our kernels use, for a C++ compiler. It gives answers, and never a time.
// One block runs at a time, and in it one thread at a time, from one barrier to the next.
#pragma once

#include <stdint.h>
#include <string.h>

#define __global__
#define __device__
#define __forceinline__ inline
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern dim3 gridDim, blockDim, blockIdx, threadIdx;

void __syncthreads();
void run_grid(dim3 grid, dim3 block, void (*thread)(void *), void *argument);

// What the test writes in place of kernel<<<grid, block>>>(...).
template <typename Thread> void launch_on_cpu(dim3 grid, dim3 block, Thread thread) {
  run_grid(grid, block, [](void *called) { (*(Thread *)called)(); }, &thread);
}

inline void atomicAdd(double *total, double value) {
  *total += value;
}

inline void atomicMax(unsigned long long *largest, unsigned long long value) {
  *largest = value > *largest ? value : *largest;
}

inline long long __double_as_longlong(double value) {
  long long bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// A call that CUDA would refuse ends the program, so no error is ever returned.
enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice };

cudaError_t cudaMalloc(double **memory, size_t bytes);

inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
  memcpy(to, from, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes) {
  memset(memory, value, bytes);
  return cudaSuccess;
}

inline cudaError_t cudaDeviceSynchronize() {
  return cudaSuccess;
}

inline cudaError_t cudaGetLastError() {
  return cudaSuccess;
}

inline const char *cudaGetErrorString(cudaError_t) {
  return "no error";
}
