// As resident, but in chunks, so that one can go up while another comes down. The steps then have
// no times of their own.
//
// The copies are updates. With map(always), LLVM's runtime makes every region that uses an array
// wait for the latest upload to any part of it, and nothing overlaps.
#include "rounds.h"

// Chunks take turns at the lanes, and a lane does one thing at a time, like a CUDA stream. With a
// lane for every chunk, all the runtime's helper threads could be left waiting for uploads.
static const struct {
  int chunks, lanes;
} CANDIDATES[] = {
    {16, 4},  // 1
    {32, 4},  // 2
    {64, 4},  // 3
    {32, 3},  // 4
    {128, 6}, // 5
};
enum { MOST_LANES = 6 };

static void queue_chunk(int64_t n, int64_t reuse, float *a, float *b, char *lane) {
#pragma omp target update to(a[0 : n]) nowait depend(inout : lane[0])

#pragma omp target teams distribute parallel for simd nowait depend(inout : lane[0])
  for (int64_t i = 0; i < n; i++)
    b[i] = a[i];

  for (int64_t round = 0; round < reuse; round++) {
#pragma omp target teams distribute parallel for simd nowait depend(inout : lane[0])
    for (int64_t i = 0; i < n; i++)
      b[i] = round == 0 ? 2 * b[i] : b[i] + STEP;
  }

#pragma omp target teams distribute parallel for simd nowait depend(inout : lane[0])
  for (int64_t i = 0; i < n; i++)
    a[i] = b[i];

#pragma omp target update from(a[0 : n]) nowait depend(inout : lane[0])
}

void pipelined_run(int64_t n, int64_t reuse, float *a, float *b) {
  const int chunks = CHOSEN(CANDIDATES).chunks, lane_count = CHOSEN(CANDIDATES).lanes;
  char lanes[MOST_LANES];
#pragma omp target enter data map(alloc : b[0 : n])
  lap("device_allocate");

  // a is made and freed on the device once, for all chunks. As in resident, that is counted.
#pragma omp target enter data map(alloc : a[0 : n])
  const int64_t chunk = (n + chunks - 1) / chunks;
  for (int64_t first = 0; first < n; first += chunk)
    queue_chunk(n - first < chunk ? n - first : chunk, reuse, a + first, b + first,
                &lanes[first / chunk % lane_count]);
#pragma omp taskwait
#pragma omp target exit data map(delete : a[0 : n])
  lap("set_through_get");

#pragma omp target exit data map(delete : b[0 : n])
  lap("device_free");
}
