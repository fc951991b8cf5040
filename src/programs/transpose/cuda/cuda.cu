#include "gpu.cuh"

// A block of TILE by ROWS threads moves one tile.
constexpr int TILE = 32, ROWS = 8;

static __global__ void transpose(int64_t n, const double *in, double *out) {
  __shared__ double tile[TILE][TILE + 1];
  const int64_t top = (int64_t)blockIdx.x * TILE, left = (int64_t)blockIdx.y * TILE;
  const int lane = threadIdx.x;
#pragma unroll
  for (int step = 0; step < TILE; step += ROWS) {
    const int x = step + threadIdx.y;
    if (top + lane < n && left + x < n)
      tile[x][lane] = in[(left + x) * n + top + lane];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < TILE; step += ROWS) {
    const int y = step + threadIdx.y;
    if (top + y < n && left + lane < n)
      out[(top + y) * n + left + lane] = tile[lane][y];
  }
}

extern "C" void cuda_transpose(int64_t n, const double *in, double *out) {
  const unsigned tiles = blocks_for(n, TILE);
  transpose<<<dim3(tiles, tiles), dim3(TILE, ROWS)>>>(n, in, out);
  wait_for_device();
}
