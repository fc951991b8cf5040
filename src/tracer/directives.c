// Wrappers of the calls that Clang, and the compilers built on it, make for each directive. They
// know what OMPT leaves out: variables, lines and map types.
#include "directives.h"
#include "events.h"
#include "kernels.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct location {
  int32_t reserved[4];
  const char *place;
};

struct kernel_arguments {
  uint32_t version;
  int32_t count;
  void **bases, **begins;
  int64_t *sizes, *types;
  const char **names;
};

// The bits of LIBOMPTARGET_INFO that log launches and copies.
enum { LOG_LAUNCHES_AND_COPIES = 48, NEWEST_KERNEL_ARGUMENTS = 3 };

_Thread_local struct directive directive;
_Thread_local bool runtime_called_back;

// A library that Python opened has the runtime among its own dependencies only.
static void *find(const char *name, const void *caller) {
  void *found = dlsym(RTLD_NEXT, name), *library;
  Dl_info calling;
  if (!found && dladdr(caller, &calling) &&
      (library = dlopen(calling.dli_fname, RTLD_LAZY | RTLD_NOLOAD))) {
    found = dlsym(library, name);
    dlclose(library);
  }
  return found;
}

// Keeps the runtime loaded, so that the address stays good.
static void *find_for_good(const char *name, const void *caller) {
  void *found = find(name, caller);
  Dl_info runtime;
  if (!found || !dladdr(found, &runtime)) {
    fprintf(stderr, "offloadlab: the OpenMP runtime has no %s\n", name);
    abort();
  }
  dlopen(runtime.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  return found;
}

#define CALLER __builtin_return_address(0)

static void lend_libomp_its_name(const void *caller) {
  void *connect = find("ompt_libomp_connect", caller);
  Dl_info self;
  if (!connect || dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD) || !dladdr(find, &self))
    return;
  const char *slash = strrchr(self.dli_fname, '/');
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*slibomp_alias.so", slash ? (int)(slash + 1 - self.dli_fname) : 0,
           self.dli_fname);
  void *alias = dlopen(path, RTLD_NOW);
  if (alias)
    *(void **)dlsym(alias, "offloadlab_connect") = connect;
}

static void fall_back_on_log(const void *caller) {
  void (*set_log)(uint32_t) = find("__tgt_set_info_flag", caller);
  const char *asked = getenv("LIBOMPTARGET_INFO");
  events_mark(NO_CALLBACKS);
  if (set_log)
    set_log(LOG_LAUNCHES_AND_COPIES | (asked ? atoi(asked) : 0));
}

EXPORTED void __tgt_rtl_init(void) {
  lend_libomp_its_name(CALLER);
  ((void (*)(void))find_for_good("__tgt_rtl_init", CALLER))();
}

EXPORTED void __tgt_register_lib(void *images) {
  events_open("ompt", true);
  // This library's texts may lie where those of one that was closed did.
  events_forget_names();
  kernels_register(images);
  lend_libomp_its_name(CALLER);
  ((void (*)(void *))find_for_good("__tgt_register_lib", CALLER))(images);
  if (!find("__tgt_target_kernel", CALLER))
    fall_back_on_log(CALLER);
}

#define DATA_PARAMETERS                                                                            \
  const struct location *location, int64_t device, int32_t count, void **bases, void **begins,     \
      int64_t *sizes, int64_t *types, const char **names, void **mappers
#define DATA_ARGUMENTS location, device, count, bases, begins, sizes, types, names, mappers
#define WAIT_PARAMETERS int32_t waits, void *wait_list, int32_t others, void *other_list
#define WAIT_ARGUMENTS waits, wait_list, others, other_list

// A runtime can accept OMPT's callbacks and never make them. An empty update shows which, before
// anything has been missed.
static void test_callbacks(const struct location *location, int64_t device, const void *caller) {
  void (*update)(DATA_PARAMETERS) = find("__tgt_target_data_update_mapper", caller);
  int (*count_devices)(void) = find("omp_get_num_devices", caller);
  if (!update || !count_devices || !find("__tgt_set_info_flag", caller))
    return;
  const char *policy = getenv("OMP_TARGET_OFFLOAD");
  if (!count_devices() || (policy && !strcasecmp(policy, "disabled"))) {
    events_mark(policy && !strcasecmp(policy, "mandatory") ? NO_DEVICES | MANDATORY : NO_DEVICES);
    return;
  }
  const bool is_host = device >= count_devices();
  update(location, is_host ? -1 : device, 0, NULL, NULL, NULL, NULL, NULL, NULL);
  if (!runtime_called_back)
    fall_back_on_log(caller);
}

// Each thread tests for itself, so that none runs ahead of the answer.
static _Thread_local bool tested;
static _Thread_local const void *first_caller;

// After a thread's first call, a wrapper is a few stores and a jump.
#define WRAP(type, name, parameters, arguments, items, nowait, kernel)                             \
  static void *real_##name;                                                                        \
  static inline type pass_on_##name parameters {                                                   \
    directive = (struct directive){location ? location->place : NULL, items, nowait, kernel};      \
    return ((type(*) parameters)real_##name)arguments;                                             \
  }                                                                                                \
  APART type first_##name parameters {                                                             \
    __atomic_store_n(&real_##name, find_for_good(#name, first_caller), __ATOMIC_RELAXED);          \
    if (!tested)                                                                                   \
      test_callbacks(location, device, first_caller);                                              \
    tested = true;                                                                                 \
    return pass_on_##name arguments;                                                               \
  }                                                                                                \
  EXPORTED type name parameters {                                                                  \
    if (tested && __atomic_load_n(&real_##name, __ATOMIC_RELAXED))                                 \
      return pass_on_##name arguments;                                                             \
    first_caller = CALLER;                                                                         \
    return first_##name arguments;                                                                 \
  }

#define DATA_ITEMS ((struct items){count, begins, sizes, types, names})
#define WRAP_BOTH(stem)                                                                            \
  WRAP(void, stem##_mapper, (DATA_PARAMETERS), (DATA_ARGUMENTS), DATA_ITEMS, false, NULL)          \
  WRAP(void, stem##_nowait_mapper, (DATA_PARAMETERS, WAIT_PARAMETERS),                             \
       (DATA_ARGUMENTS, WAIT_ARGUMENTS), DATA_ITEMS, true, NULL)

WRAP_BOTH(__tgt_target_data_begin)
WRAP_BOTH(__tgt_target_data_end)
WRAP_BOTH(__tgt_target_data_update)

static struct items items_of(const struct kernel_arguments *given) {
  if (given->version > NEWEST_KERNEL_ARGUMENTS)
    return (struct items){0};
  return (struct items){given->count, given->begins, given->sizes, given->types, given->names};
}

#define KERNEL_PARAMETERS                                                                          \
  const struct location *location, int64_t device, int32_t teams, int32_t threads, void *kernel,   \
      struct kernel_arguments *given
#define KERNEL_ARGUMENTS location, device, teams, threads, kernel, given

WRAP(int, __tgt_target_kernel, (KERNEL_PARAMETERS), (KERNEL_ARGUMENTS), items_of(given), false,
     kernel)
WRAP(int, __tgt_target_kernel_nowait, (KERNEL_PARAMETERS, WAIT_PARAMETERS),
     (KERNEL_ARGUMENTS, WAIT_ARGUMENTS), items_of(given), true, kernel)

// With this address, a library such as MPI can use a mapped array unseen.
EXPORTED void *omp_get_mapped_ptr(const void *host, int device) {
  static _Thread_local void *(*real)(const void *, int);
  if (!real) {
    real = find_for_good("omp_get_mapped_ptr", CALLER);
    events_mark(ASKED_FOR_ADDRESS);
  }
  return real(host, device);
}

EXPORTED const char offloadlab_preloaded = 1;

bool entry_points_are_wrapped(void) {
  void *program = dlopen(NULL, RTLD_LAZY);
  return program && dlsym(program, "offloadlab_preloaded");
}
