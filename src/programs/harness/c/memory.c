// The one allocator. A managed or pinned array is registered with OpenMP as its own device copy,
// so maps find it present and move nothing, and a variant's source is the same in every mode.
#define _GNU_SOURCE
#include "harness.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

// Only the shared modes call these, and a build for the host, OpenACC or CUDA may have neither.
#pragma weak omp_get_default_device
#pragma weak omp_target_associate_ptr

static enum mode { SYSTEM, MANAGED, PINNED } mode;
static int64_t allocated;

void choose_memory(const char *name) {
  mode = !strcmp(name, "managed") ? MANAGED : PINNED;
  if (mode == PINNED && strcmp(name, "zero-copy"))
    refuse("the memory to choose is managed or zero-copy");
}

int arrays_are_device_copies(void) {
  return mode != SYSTEM;
}

int64_t allocated_bytes(void) {
  return allocated;
}

// The driver is loaded by name, so that a build needs none of the vendor's headers.
#ifdef GPU_AMD
#define BY_VENDOR(nvidia, amd) amd
#else
#define BY_VENDOR(nvidia, amd) nvidia
#endif

static void *driver_function(const char *name) {
  void *driver = dlopen(BY_VENDOR("libcuda.so.1", "libamdhip64.so"), RTLD_NOW);
  void *function = driver ? dlsym(driver, name) : NULL;
  if (!function)
    refuse(dlerror());
  return function;
}

static void require_success(int result, const char *step) {
  if (result) {
    fprintf(stderr, "error: the GPU driver could not %s (code %d)\n", step, result);
    exit(EXIT_FAILURE);
  }
}

// Keeps the context that the OpenMP runtime made current, if it made one.
static void enter_context(void) {
#ifndef GPU_AMD
  int (*get_current)(void **) = driver_function("cuCtxGetCurrent");
  int (*retain_primary)(void **, int) = driver_function("cuDevicePrimaryCtxRetain");
  int (*set_current)(void *) = driver_function("cuCtxSetCurrent");
  void *context = NULL;
  require_success(get_current(&context), "name its context");
  if (!context) {
    require_success(retain_primary(&context, omp_get_default_device()), "open a context");
    require_success(set_current(context), "enter a context");
  }
#endif
}

// More managed memory than the device has free can hang it. Pages take device memory only once
// they are used there, so the driver's count misses the earlier arrays and they are added here.
static void refuse_beyond_free_memory(void) {
  const size_t asked = (size_t)allocated;
  int (*memory_info)(size_t *, size_t *) =
      driver_function(BY_VENDOR("cuMemGetInfo_v2", "hipMemGetInfo"));
  size_t free_bytes, total_bytes;
  require_success(memory_info(&free_bytes, &total_bytes), "count its free memory");
  if (asked > free_bytes) {
    char reason[160];
    snprintf(reason, sizeof reason,
             "%zu bytes of managed memory are more than the %zu free on the device", asked,
             free_bytes);
    refuse(reason);
  }
}

static void *allocate_from_driver(size_t bytes, enum mode kind) {
  if (!omp_get_default_device)
    refuse("memory from the GPU driver needs an OpenMP runtime");
  enter_context();
  if (kind == MANAGED)
    refuse_beyond_free_memory();
  const char *allocator = kind == MANAGED ? BY_VENDOR("cuMemAllocManaged", "hipMallocManaged")
                                          : BY_VENDOR("cuMemHostAlloc", "hipHostMalloc");
  // Managed memory is attached globally. Pinned memory is portable, and mapped into the device.
  const unsigned flags = kind == MANAGED ? 1 : 1 | 2;
  int (*driver_allocate)(void **, size_t, unsigned) = driver_function(allocator);
  void *array = NULL;
  require_success(driver_allocate(&array, bytes, flags), "allocate an array");
  return array;
}

static void *allocate_shared(size_t bytes) {
  void *array = allocate_from_driver(bytes, mode);
  if (!omp_target_associate_ptr ||
      omp_target_associate_ptr(array, array, bytes, 0, omp_get_default_device()))
    refuse("the OpenMP runtime does not accept memory from the GPU driver");
  return array;
}

static void *allocate_from_system(size_t bytes) {
  void *array = NULL;
  if (posix_memalign(&array, 4096, bytes)) {
    fprintf(stderr, "error: out of host memory for an array of %zu bytes\n", bytes);
    exit(EXIT_FAILURE);
  }
#if defined(HUGE_HOST_PAGES) && (defined(GPU_NVIDIA) || defined(GPU_AMD))
  // For a variant that is judged by its GPU kernels alone. Page faults are most of its host time.
  madvise(array, bytes, MADV_HUGEPAGE);
#endif
  return array;
}

static size_t count_bytes(int64_t count, int64_t item_bytes) {
  if (count < 1 || count > (INT64_MAX - allocated) / item_bytes)
    refuse("the size does not fit in 64 bits");
  allocated += count * item_bytes;
  return (size_t)(count * item_bytes);
}

void *allocate_array(int64_t count, int64_t item_bytes) {
  const size_t bytes = count_bytes(count, item_bytes);
  return mode == SYSTEM ? allocate_from_system(bytes) : allocate_shared(bytes);
}

void *allocate_pinned(int64_t count, int64_t item_bytes) {
  const size_t bytes = count_bytes(count, item_bytes);
#if defined(GPU_NVIDIA) || defined(GPU_AMD)
  report_value("pinned", (double)bytes, "B");
  return allocate_from_driver(bytes, PINNED);
#else
  report_value("pinned", 0, "B");
  return allocate_from_system(bytes);
#endif
}
