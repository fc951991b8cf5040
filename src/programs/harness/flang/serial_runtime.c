// Flang treats every device as a GPU, and calls a device runtime that LLVM has only for GPUs. This
// supplies those calls for the CPU as a device, with one team of one thread. It is linked into the
// device's image alone, so maps, copies and launches stay LLVM's own. The signatures are those of
// LLVM 22's OMPKinds.def.
#include <stdint.h>
#include <stdlib.h>

// Weak, so that it does no harm to be linked twice.
#define SUPPLIED __attribute__((weak, visibility("hidden")))

// The host's library, which the image would otherwise reach, says 1.
SUPPLIED int omp_is_initial_device(void) {
  return 0;
}

// Barriers and reductions go to the host's library. There a kernel gets a team of its own, or one
// that is launched from a parallel region would share its work with the host's other threads.
int32_t __kmpc_global_thread_num(void *place);
void __kmpc_serialized_parallel(void *place, int32_t thread);
void __kmpc_end_serialized_parallel(void *place, int32_t thread);

// The thread that gets -1 runs the kernel's body.
SUPPLIED int32_t __kmpc_target_init(void *kernel, void *launch) {
  __kmpc_serialized_parallel(NULL, __kmpc_global_thread_num(NULL));
  return -1;
}

SUPPLIED void __kmpc_target_deinit(void) {
  __kmpc_end_serialized_parallel(NULL, __kmpc_global_thread_num(NULL));
}

SUPPLIED void *__kmpc_alloc_shared(uint64_t bytes) {
  return malloc(bytes);
}

SUPPLIED void __kmpc_free_shared(void *memory, uint64_t bytes) {
  free(memory);
}

typedef void Region(int32_t *thread, int32_t *bound_thread, void *shared);

SUPPLIED void __kmpc_parallel_60(void *place, int32_t thread, int32_t condition, int32_t threads,
                                 int32_t binding, Region *region, void *wrapper, void **arguments,
                                 int64_t count, int32_t strict) {
  // Flang packs all that a region shares into one argument.
  if (count > 1)
    abort();
  int32_t bound_thread = 0;
  region(&thread, &bound_thread, count == 1 ? arguments[0] : NULL);
}

// The arguments after `count` say how to share the iterations out.
#define SERIAL_LOOP(NAME, Index)                                                                   \
  SUPPLIED void NAME(void *place, void (*body)(Index, void *), void *shared, Index count) {        \
    for (Index i = 0; i < count; i++)                                                              \
      body(i, shared);                                                                             \
  }

SERIAL_LOOP(__kmpc_for_static_loop_4u, uint32_t)
SERIAL_LOOP(__kmpc_for_static_loop_8u, uint64_t)
SERIAL_LOOP(__kmpc_distribute_static_loop_4u, uint32_t)
SERIAL_LOOP(__kmpc_distribute_static_loop_8u, uint64_t)
SERIAL_LOOP(__kmpc_distribute_for_static_loop_4u, uint32_t)
SERIAL_LOOP(__kmpc_distribute_for_static_loop_8u, uint64_t)
