#include "kernels.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// An offload entry, as Intel's compilers write it, and LLVM's before release 20.
struct entry {
  const void *address;
  const char *name;
  // Not 0 for a variable.
  uint64_t bytes, rest;
};

struct versioned_entry {
  uint64_t zero;
  uint16_t version, model;
  uint32_t flags;
  struct entry entry;
  const void *other_address;
};

struct images {
  int32_t count;
  const void *device_images;
  const char *begin, *end;
};

enum { ENTRY_VERSION = 1, KERNEL_SLOTS = 1 << 16 };

// Written by constructors, which run one at a time, and read by any thread.
static struct kernel {
  const void *address;
  const char *name;
} kernels[KERNEL_SLOTS];
static unsigned kernel_count;

static inline struct kernel *slot_of(const void *address) {
  size_t slot = (uintptr_t)address % KERNEL_SLOTS;
  for (;; slot = (slot + 1) % KERNEL_SLOTS) {
    const void *held = __atomic_load_n(&kernels[slot].address, __ATOMIC_ACQUIRE);
    if (!held || held == address)
      return &kernels[slot];
  }
}

static void add_kernel(const struct entry *entry) {
  if (!entry->address || entry->bytes || kernel_count == KERNEL_SLOTS / 2)
    return;
  struct kernel *kernel = slot_of(entry->address);
  kernel_count += !kernel->address;
  // A copy, since the library may be closed.
  kernel->name = strdup(entry->name);
  __atomic_store_n(&kernel->address, entry->address, __ATOMIC_RELEASE);
}

void kernels_register(const void *given) {
  const struct images *images = given;
  if (!images || images->begin == images->end)
    return;
  const struct versioned_entry *first = (const void *)images->begin;
  const bool versioned = !first->zero && first->version == ENTRY_VERSION;
  const size_t stride = versioned ? sizeof *first : sizeof(struct entry);
  const size_t offset = versioned ? offsetof(struct versioned_entry, entry) : 0;
  if ((images->end - images->begin) % stride)
    return;
  // In a layout that is neither of these, the last name would point to nothing that is loaded.
  const struct entry *last = (const void *)(images->end - stride + offset);
  Dl_info library;
  if (dladdr(last->name, &library))
    for (const char *each = images->begin; each < images->end; each += stride)
      add_kernel((const void *)(each + offset));
}

const char *kernel_name(const void *kernel) {
  return kernel && kernel_count ? slot_of(kernel)->name : NULL;
}
