// With driver.c, a libcuda that the real CUDA plugins of libomptarget and libgomp accept.
// Copies are made at once and no kernel runs, so it gives no time and no right answer.
// Each call that orders work is added to the file DRIVER_CALLS, as a line such as
//   PID h2d bytes=4000 stream=2
// With DRIVER_CUPTI, the path of the stand-in for CUPTI, a tracer hears of its copies and launches.
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS = 0, OUT_OF_MEMORY = 2, INVALID_CONTEXT = 201, NOT_FOUND = 500 };

// Streams and events are numbered from 1. Stream 0 is the default one.
typedef uintptr_t handle;
static _Atomic handle streams, events;

__attribute__((format(printf, 1, 2))) static int logged(const char *format, ...) {
  if (!getenv("DRIVER_CALLS"))
    return SUCCESS;
  char call[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(call, sizeof call, format, arguments);
  va_end(arguments);
  const int file = open(getenv("DRIVER_CALLS"), O_WRONLY | O_APPEND | O_CREAT, 0644);
  dprintf(file, "%d %s\n", getpid(), call);
  close(file);
  return SUCCESS;
}

// CUPTI's stand-in reads this variable when the program exits.
static char shown[1 << 16] = "CUPTI_SHOWS=";
static pthread_mutex_t shown_lock = PTHREAD_MUTEX_INITIALIZER;

static void show_cupti(const char *kind, size_t bytes) {
  pthread_mutex_lock(&shown_lock);
  const size_t used = strlen(shown);
  if (used < sizeof shown - 64)
    sprintf(shown + used, "%s:%zu ", kind, bytes);
  pthread_mutex_unlock(&shown_lock);
}

// The device

int cuInit(unsigned flags) {
  if (getenv("DRIVER_CUPTI") && getenv("CUDA_INJECTION64_PATH")) {
    putenv(shown);
    dlopen(getenv("DRIVER_CUPTI"), RTLD_NOW);
  }
  return SUCCESS;
}

int cuDeviceGetCount(int *count) {
  *count = 1;
  return SUCCESS;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  int cuMemGetInfo_v2(size_t *, size_t *);
  return cuMemGetInfo_v2(bytes, bytes);
}

int cuGetErrorString(int error, const char **text) {
  *text = "refused by the stand-in driver";
  return SUCCESS;
}

// Contexts

static char only_context;
static _Thread_local void *current;

int cuDevicePrimaryCtxRetain(void **context, int device) {
  *context = &only_context;
  return logged("context");
}

int cuCtxCreate_v2(void **context, unsigned flags, int device) {
  current = &only_context;
  return cuDevicePrimaryCtxRetain(context, device);
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
  *flags = *active = 0;
  return SUCCESS;
}

int cuCtxSetCurrent(void *context) {
  current = context;
  return SUCCESS;
}

int cuCtxGetCurrent(void **context) {
  *context = current;
  return SUCCESS;
}

int cuCtxGetDevice(int *device) {
  *device = 0;
  return current ? SUCCESS : INVALID_CONTEXT;
}

int cuCtxGetLimit(size_t *value, int limit) {
  *value = 1024;
  return SUCCESS;
}

// Memory. libgomp asks which allocation an address is in before each copy.

static struct allocation {
  char *start;
  size_t bytes;
  struct allocation *next;
} *allocations;
static pthread_mutex_t allocations_lock = PTHREAD_MUTEX_INITIALIZER;

void *driver_memory(size_t bytes) {
  struct allocation *made = malloc(sizeof *made);
  pthread_mutex_lock(&allocations_lock);
  *made = (struct allocation){calloc(1, bytes), bytes, allocations};
  allocations = made;
  pthread_mutex_unlock(&allocations_lock);
  return made->start;
}

static struct allocation *allocation_at(const char *address) {
  pthread_mutex_lock(&allocations_lock);
  struct allocation *each = allocations;
  while (each && !(each->start <= address && address < each->start + each->bytes))
    each = each->next;
  pthread_mutex_unlock(&allocations_lock);
  return each;
}

int cuMemGetAddressRange_v2(char **start, size_t *bytes, const char *address) {
  const struct allocation *found = allocation_at(address);
  if (found && start)
    *start = found->start;
  if (found && bytes)
    *bytes = found->bytes;
  return found ? SUCCESS : NOT_FOUND;
}

int cuMemAllocHost_v2(void **memory, size_t bytes) {
  return (*memory = driver_memory(bytes)) ? SUCCESS : OUT_OF_MEMORY;
}

int cuMemAlloc_v2(void **memory, size_t bytes) {
  logged("allocate bytes=%zu", bytes);
  return cuMemAllocHost_v2(memory, bytes);
}

int cuMemFree_v2(char *memory) {
  struct allocation *found = allocation_at(memory);
  if (!found)
    return NOT_FOUND;
  logged("free bytes=%zu", found->bytes);
  found->bytes = 0;
  free(memory);
  return SUCCESS;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, handle stream) {
  memmove(to, from, bytes);
  show_cupti("h2d", bytes);
  return logged("h2d bytes=%zu stream=%zu", bytes, stream);
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, handle stream) {
  memmove(to, from, bytes);
  show_cupti("d2h", bytes);
  return logged("d2h bytes=%zu stream=%zu", bytes, stream);
}

int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, handle stream) {
  memmove(to, from, bytes);
  return logged("d2d bytes=%zu stream=%zu", bytes, stream);
}

int cuMemcpyHtoD_v2(void *to, const void *from, size_t bytes) {
  return cuMemcpyHtoDAsync_v2(to, from, bytes, 0);
}

int cuMemcpyDtoH_v2(void *to, const void *from, size_t bytes) {
  return cuMemcpyDtoHAsync_v2(to, from, bytes, 0);
}

// Streams and events

int cuStreamCreate(handle *stream, unsigned flags) {
  *stream = ++streams;
  return SUCCESS;
}

int cuEventCreate(handle *event, unsigned flags) {
  *event = ++events;
  return SUCCESS;
}

int cuEventRecord(handle event, handle stream) {
  return logged("record event=%zu stream=%zu", event, stream);
}

int cuStreamWaitEvent(handle stream, handle event, unsigned flags) {
  return logged("wait event=%zu stream=%zu", event, stream);
}

int cuStreamSynchronize(handle stream) {
  return logged("synchronize stream=%zu", stream);
}

int cuStreamQuery(handle stream) {
  return logged("query stream=%zu", stream);
}

// Modules and kernels. A module is LLVM's cubin, or nothing for GCC's PTX. A kernel is its name.

int cuModuleLoadDataEx(const void **module, const void *cubin) {
  *module = cubin;
  return SUCCESS;
}

int cuModuleLoadData(const void **module, const void *image) {
  *module = NULL;
  return SUCCESS;
}

// LLVM checks a global's size against the host's.
static size_t symbol_bytes(const char *cubin, const char *name) {
  const Elf64_Ehdr *header = (const void *)cubin;
  const Elf64_Shdr *sections = (const void *)(cubin + header->e_shoff);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_SYMTAB)
      continue;
    const Elf64_Sym *symbols = (const void *)(cubin + table->sh_offset);
    const char *names = cubin + sections[table->sh_link].sh_offset;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
      if (!strcmp(names + symbols[i].st_name, name))
        return symbols[i].st_size;
  }
  return 0;
}

int cuModuleGetGlobal_v2(void **address, size_t *bytes, const char *module, const char *name) {
  // All that libgomp looks up in our programs is the device's number.
  const size_t found = module ? symbol_bytes(module, name) : sizeof(int);
  if (!found)
    return NOT_FOUND;
  if (bytes)
    *bytes = found;
  return cuMemAllocHost_v2(address, found);
}

int cuModuleGetFunction(char **kernel, const void *module, const char *name) {
  *kernel = strdup(name);
  return SUCCESS;
}

int cuFuncGetAttribute(int *value, int attribute, const char *kernel) {
  enum { MOST_THREADS = 0, REGISTERS = 4 };
  *value = attribute == MOST_THREADS ? 1024 : attribute == REGISTERS ? 64 : 0;
  return SUCCESS;
}

int cuLaunchKernel(const char *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   handle stream) {
  show_cupti("kernel", 0);
  return logged("launch kernel=%s teams=%u threads=%u stream=%zu", kernel, grid_x * grid_y * grid_z,
                block_x * block_y * block_z, stream);
}

// The plugins refuse a driver that lacks any of the rest.
#define ANSWERS(result, name)                                                                      \
  int name(void) {                                                                                 \
    return result;                                                                                 \
  }
#define DOES_NOTHING(name) ANSWERS(SUCCESS, name)
#define IS_REFUSED(name) ANSWERS(NOT_FOUND, name)
DOES_NOTHING(cuCtxDestroy_v2)
DOES_NOTHING(cuCtxPopCurrent_v2)
DOES_NOTHING(cuCtxPushCurrent_v2)
DOES_NOTHING(cuCtxSetLimit)
DOES_NOTHING(cuCtxSynchronize)
DOES_NOTHING(cuDevicePrimaryCtxRelease)
DOES_NOTHING(cuDevicePrimaryCtxRelease_v2)
DOES_NOTHING(cuDevicePrimaryCtxSetFlags)
DOES_NOTHING(cuDevicePrimaryCtxSetFlags_v2)
DOES_NOTHING(cuEventDestroy)
DOES_NOTHING(cuEventDestroy_v2)
DOES_NOTHING(cuEventQuery)
DOES_NOTHING(cuEventSynchronize)
DOES_NOTHING(cuLinkAddData)
DOES_NOTHING(cuLinkAddData_v2)
DOES_NOTHING(cuLinkComplete)
DOES_NOTHING(cuLinkCreate)
DOES_NOTHING(cuLinkCreate_v2)
DOES_NOTHING(cuLinkDestroy)
DOES_NOTHING(cuMemFreeHost)
DOES_NOTHING(cuModuleUnload)
DOES_NOTHING(cuStreamDestroy_v2)
IS_REFUSED(cuCtxEnablePeerAccess)
IS_REFUSED(cuDeviceCanAccessPeer)
IS_REFUSED(cuEventElapsedTime)
IS_REFUSED(cuMemAddressFree)
IS_REFUSED(cuMemAddressReserve)
IS_REFUSED(cuMemAllocAsync)
IS_REFUSED(cuMemCreate)
IS_REFUSED(cuMemFreeAsync)
IS_REFUSED(cuMemGetAllocationGranularity)
IS_REFUSED(cuMemHostGetDevicePointer_v2)
IS_REFUSED(cuMemMap)
IS_REFUSED(cuMemRelease)
IS_REFUSED(cuMemSetAccess)
IS_REFUSED(cuMemUnmap)
IS_REFUSED(cuMemcpy)
IS_REFUSED(cuMemcpyPeerAsync)
IS_REFUSED(cuModuleLoad)
IS_REFUSED(cuOccupancyMaxPotentialBlockSize)
IS_REFUSED(cuStreamAddCallback)
