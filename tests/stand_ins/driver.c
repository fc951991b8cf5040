// Stands in for libcuda, or with -DHIP for libamdhip64. Its memory is the host's.
// DRIVER_USM turns pageable access on, DRIVER_FREE is the free memory, and each allocation is
// added to the file DRIVER_LOG. driver_offload.c adds what an OpenMP runtime needs of libcuda.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef HIP
#define NAMED(cuda, hip) hip
#else
#define NAMED(cuda, hip) cuda
#endif

// driver_offload.c has its own of each weak function.
__attribute__((weak)) int NAMED(cuInit, hipInit)(unsigned flags) {
  return 0;
}

int NAMED(cuDeviceGet, hipDeviceGet)(int *device, int number) {
  return *device = 0;
}

int NAMED(cuDriverGetVersion, hipDriverGetVersion)(int *version) {
  *version = 12060;
  return 0;
}

int NAMED(cuDeviceGetName, hipDeviceGetName)(char *name, int room, int device) {
  return snprintf(name, room, "Stand-in GPU") < 0;
}

int NAMED(cuDeviceGetPCIBusId, hipDeviceGetPCIBusId)(char *bus, int room, int device) {
  return snprintf(bus, room, "FFFF:FF:00.0") < 0;
}

int NAMED(cuDeviceGetAttribute, hipDeviceGetAttribute)(int *value, int attribute, int device) {
  switch (attribute) {
  case NAMED(13, 5):
    *value = 1500000;
    break;
  case NAMED(75, 23):
    *value = 9;
    break;
  case NAMED(19, 3):
  case NAMED(83, 24):
    *value = 1;
    break;
  case NAMED(88, 65):
    *value = getenv("DRIVER_USM") != NULL;
    break;
#ifndef HIP
  case 1: // threads in a block
  case 2: // its width
    *value = 1024;
    break;
  case 5: // a grid's width
    *value = INT_MAX;
    break;
  case 10: // a warp
    *value = 32;
    break;
  case 12: // registers in a block
  case 82: // and in a multiprocessor
    *value = 65536;
    break;
  case 16: // multiprocessors
    *value = 132;
    break;
  case 39: // threads in one
    *value = 2048;
    break;
  case 41: // unified addressing
    *value = 1;
    break;
#endif
  default:
    *value = 0;
  }
  return 0;
}

__attribute__((weak)) int cuCtxGetCurrent(void **context) {
  *context = context;
  return 0;
}
__attribute__((weak)) int cuDevicePrimaryCtxRetain(void) {
  return 1;
}
__attribute__((weak)) int cuCtxSetCurrent(void) {
  return 1;
}
__attribute__((weak)) void *driver_memory(size_t bytes) {
  return malloc(bytes);
}

int NAMED(cuMemGetInfo_v2, hipMemGetInfo)(size_t *free_bytes, size_t *total_bytes) {
  *free_bytes = *total_bytes = getenv("DRIVER_FREE") ? atoll(getenv("DRIVER_FREE")) : 1 << 30;
  return 0;
}

static int allocate(const char *kind, void **memory, size_t bytes) {
  FILE *log = getenv("DRIVER_LOG") ? fopen(getenv("DRIVER_LOG"), "a") : NULL;
  if (log) {
    fprintf(log, "%s %zu\n", kind, bytes);
    fclose(log);
  }
  return !(*memory = driver_memory(bytes));
}

int NAMED(cuMemAllocManaged, hipMallocManaged)(void **memory, size_t bytes, unsigned flags) {
  return allocate("managed", memory, bytes);
}

int NAMED(cuMemHostAlloc, hipHostMalloc)(void **memory, size_t bytes, unsigned flags) {
  return allocate("pinned", memory, bytes);
}
