// An OMPT tool that records copies, allocations and launches. The few declarations that it needs
// are fixed by the OpenMP standard, and are repeated here so that any C compiler can build it.
#include "directives.h"
#include "events.h"
#include "hash.h"
#include "kernels.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SCOPE_BEGIN = 1, SCOPE_END = 2, SET_ALWAYS = 5 };
enum { ON_DEVICE_INITIALIZE = 12, ON_TARGET = 33, ON_DATA_OP = 34, ON_SUBMIT = 35 };
enum { OP_ALLOC = 1, OP_TO_DEVICE, OP_FROM_DEVICE, OP_DELETE, OP_ASYNC = 16 };
enum { TARGET_NOWAIT = 8 };
enum { MAP_LITERAL = 0x100, MAP_IMPLICIT = 0x200, MAP_ATTACH = 0x4000 };
// Hashing less than this takes about as long as timing it would.
enum { WORTH_TIMING = 256, REGION_BATCH = 256 };

struct download {
  uint64_t index;
  const void *data;
  size_t bytes;
};

static _Thread_local struct {
  uint16_t number;
  uint8_t construct;
  int8_t device;
  bool helped;
  // Of the directive that it is in, or 0.
  uint32_t region, latest_region;
  // An event's time runs from the end of the one before, so that the runtime's look-ups count.
  uint64_t since;
  // Those that may not have arrived before the directive ends.
  struct download *downloads;
  size_t download_count;
} thread;

// LLVM's CPU device has its buffers in host memory, and finishes each copy before it returns.
enum { UNSEEN, ACCELERATOR, CPU };
static uint8_t devices[UINT8_MAX + 1];

static inline bool is_device(uint8_t number) {
  return devices[number] != UNSEEN;
}

static inline bool is_cpu(uint8_t number) {
  return devices[number] == CPU;
}

// Runtimes disagree on the host's number, so it is known as the one that is no device.
static inline void note_device(uint8_t number) {
  if (!is_device(number))
    devices[number] = ACCELERATOR;
}

static void on_device_initialize(int number, const char *type) {
  devices[(uint8_t)number] = type && !strcmp(type, "generic-64bit") ? CPU : ACCELERATOR;
}

INLINED struct event new_event(enum kind kind, int device) {
  static uint16_t thread_count;
  if (!thread.number)
    thread.number = __atomic_add_fetch(&thread_count, 1, __ATOMIC_RELAXED);
  return (struct event){.kind = kind,
                        .construct = thread.region ? thread.construct : API,
                        .device = device,
                        .thread = thread.number,
                        .region = thread.region,
                        .start = thread.since};
}

static inline bool is_unplaced(void) {
  return !directive.place || !strncmp(directive.place, ";unknown;", strlen(";unknown;"));
}

// `item` is the event's position in the directive's clauses, or -1.
INLINED uint64_t add(struct event *event, int item) {
  const char *name = event->kind == LAUNCH && is_unplaced() ? kernel_name(directive.kernel) : NULL;
  if (item >= 0) {
    event->flags |= MAP_TYPE_KNOWN;
    event->map_type = directive.items.types[item];
    name = directive.items.names ? directive.items.names[item] : NULL;
  }
  const uint64_t index = events_add(event, thread.region ? directive.place : NULL, name);
  thread.since += (int64_t)(event->took + event->own);
  return index;
}

// The smallest item that holds these bytes: a structure's members are listed after the whole.
// An item that asks for an attachment has the array's address, and the size of its pointer.
INLINED int item_at(const char *address, size_t bytes) {
  int found = -1;
  for (int each = 0; thread.region && each < directive.items.count; each++) {
    const struct items *items = &directive.items;
    const char *begin = items->begins[each];
    if (!(items->types[each] & (MAP_LITERAL | MAP_ATTACH)) && begin <= address &&
        address + bytes <= begin + items->sizes[each] &&
        (found < 0 || items->sizes[each] <= items->sizes[found]))
      found = each;
  }
  return found;
}

// An item that is already on the device causes no other event, yet the kernel may use it.
APART void add_items(const struct items *items) {
  for (int each = 0; each < items->count; each++) {
    struct event event = new_event(MAP, thread.device);
    if (!(items->types[each] & MAP_LITERAL)) {
      event.host_address = (uintptr_t)items->begins[each];
      event.bytes = items->sizes[each];
    } else if (!(items->types[each] & MAP_IMPLICIT) && items->sizes[each] == sizeof(void *)) {
      // Either is_device_ptr or a firstprivate number. The reader tells them apart.
      event.device_address = (uintptr_t)items->begins[each];
    } else {
      continue;
    }
    add(&event, each);
  }
}

APART void hash_downloads(void) {
  thread.since = ticks();
  for (size_t each = 0; each < thread.download_count; each++) {
    const struct download *download = &thread.downloads[each];
    struct event event = new_event(CONTENTS, thread.device);
    event.bytes = download->index;
    event.hash = hash_now(download->data, download->bytes);
    event.own = (int64_t)(ticks() - event.start);
    add(&event, -1);
  }
  free(thread.downloads);
  thread.downloads = NULL;
  thread.download_count = 0;
}

APART void begin_region(int kind, int device) {
  static uint32_t region_count;
  runtime_called_back = true;
  // Numbers are taken in batches, since an atomic addition costs as much as a small hash.
  if (thread.latest_region % REGION_BATCH == 0)
    thread.latest_region = __atomic_fetch_add(&region_count, REGION_BATCH, __ATOMIC_RELAXED);
  thread.region = ++thread.latest_region;
  thread.construct = (kind & ~TARGET_NOWAIT) - 1;
  directive.nowait |= (kind & TARGET_NOWAIT) != 0;
  thread.device = device;
  thread.since = ticks();
  if (thread.construct != UPDATE)
    add_items(&directive.items);
}

static void on_target(int kind, int endpoint, int device) {
  if (endpoint == SCOPE_BEGIN)
    return begin_region(kind, device);
  thread.region = 0;
  directive = (struct directive){0};
  if (thread.download_count)
    hash_downloads();
}

APART void hash_when_it_has_arrived(struct download download) {
  // Nothing tells when a download of any other kind is complete.
  if (!thread.region || directive.nowait)
    return;
  struct download *grown = realloc(thread.downloads, (thread.download_count + 1) * sizeof *grown);
  if (grown) {
    thread.downloads = grown;
    grown[thread.download_count++] = download;
  }
}

// A download from an accelerator can be read only once it has arrived.
static inline bool can_hash_source(bool up, int from_device, int to_device) {
  return up ? !is_device(from_device) : is_cpu(from_device) && !is_device(to_device);
}

INLINED void end_copy(bool up, const char *from, int from_device, const char *to, int to_device,
                      size_t bytes) {
  const uint64_t end = ticks();
  const int device = up ? to_device : from_device;
  note_device(device);
  struct event event = new_event(up ? UPLOAD : DOWNLOAD, device);
  event.flags = is_cpu(device) ? 0 : QUEUED;
  event.took = (int64_t)(end - event.start);
  event.bytes = bytes;
  if (thread.helped || can_hash_source(up, from_device, to_device)) {
    event.hash = thread.helped ? hash_finish() : hash_now(from, bytes);
    event.own = bytes >= WORTH_TIMING ? (int64_t)(ticks() - end) : 0;
    thread.helped = false;
  } else if (is_device(up ? from_device : to_device)) {
    event.kind = DEVICE_COPY;
    event.device_address = (uintptr_t)to;
    add(&event, -1);
    return;
  }
  event.host_address = (uintptr_t)(up ? from : to);
  event.device_address = (uintptr_t)(up ? to : from);
  const uint64_t index = add(&event, item_at(up ? from : to, bytes));
  if (!event.hash)
    hash_when_it_has_arrived((struct download){index, to, bytes});
}

APART void end_alloc(const char *host, const char *buffer, int device, size_t bytes) {
  note_device(device);
  struct event event = new_event(ALLOC, device);
  event.took = (int64_t)(ticks() - event.start);
  event.host_address = (uintptr_t)host;
  event.device_address = (uintptr_t)buffer;
  event.bytes = bytes;
  // The runtime may add padding, which no item has.
  const int whole = item_at(host, bytes);
  add(&event, whole >= 0 || !host ? whole : item_at(host, 1));
}

APART void end_delete(const char *buffer, int device) {
  struct event event = new_event(FREE, device);
  event.took = (int64_t)(ticks() - event.start);
  event.device_address = (uintptr_t)buffer;
  add(&event, -1);
}

APART void begin_data_op(int operation, const char *from, int from_device, int to_device,
                         size_t bytes) {
  const bool up = operation == OP_TO_DEVICE;
  if (!thread.region)
    thread.since = ticks();
  if (up || operation == OP_FROM_DEVICE) {
    note_device(up ? to_device : from_device);
    thread.helped = can_hash_source(up, from_device, to_device) && hash_start(from, bytes);
  }
}

APART void end_upload(const char *from, int from_device, const char *to, int to_device,
                      size_t bytes) {
  end_copy(true, from, from_device, to, to_device, bytes);
}

APART void end_download(const char *from, int from_device, const char *to, int to_device,
                        size_t bytes) {
  end_copy(false, from, from_device, to, to_device, bytes);
}

static void on_data_op(int endpoint, void *task, void *target, void *id, int operation,
                       const char *from, int from_device, const char *to, int to_device,
                       size_t bytes) {
  operation &= ~OP_ASYNC;
  if (endpoint == SCOPE_BEGIN) {
    if (!thread.region || bytes >= WORTH_HELP)
      begin_data_op(operation, from, from_device, to_device, bytes);
    return;
  }
  // The runtime may give both ends in one call.
  if (endpoint != SCOPE_END && !thread.region)
    thread.since = ticks();
  if (operation == OP_TO_DEVICE)
    end_upload(from, from_device, to, to_device, bytes);
  else if (operation == OP_FROM_DEVICE)
    end_download(from, from_device, to, to_device, bytes);
  else if (operation == OP_ALLOC)
    end_alloc(from, to, to_device, bytes);
  else if (operation == OP_DELETE)
    end_delete(from, from_device);
}

static void on_submit(int endpoint, void *target, void *id, unsigned requested_teams) {
  if (!(endpoint & SCOPE_END))
    return;
  struct event event = new_event(LAUNCH, thread.device);
  event.flags = is_cpu(thread.device) ? 0 : QUEUED;
  event.took = (int64_t)(ticks() - event.start);
  event.teams = (int)requested_teams > 0 ? requested_teams : 0;
  add(&event, -1);
}

static int initialize(void *(*look_up)(const char *)) {
  int (*set_callback)(int, void *) = look_up("ompt_set_callback");
  if (!set_callback || !events_open("ompt", true))
    return 0;
  set_callback(ON_DEVICE_INITIALIZE, on_device_initialize);
  // Some of the events would pass for all of them.
  if (set_callback(ON_TARGET, on_target) != SET_ALWAYS ||
      set_callback(ON_DATA_OP, on_data_op) != SET_ALWAYS ||
      set_callback(ON_SUBMIT, on_submit) != SET_ALWAYS) {
    events_mark(NO_CALLBACKS);
    return 0;
  }
  if (entry_points_are_wrapped())
    events_mark(WATCHING);
  return 1;
}

static void finalize(void) {}

EXPORTED void *ompt_start_tool(unsigned version, const char *runtime) {
  static struct {
    void *initialize, *finalize, *data;
  } tool = {initialize, finalize, NULL};
  return getenv("OFFLOADLAB_RECORDING") ? &tool : NULL;
}

__attribute__((constructor)) static void load(void) {
  if (dlsym(RTLD_DEFAULT, "GOMP_offload_register_ver") && events_open("ompt", true))
    events_mark(LIBGOMP);
}

__attribute__((destructor)) static void unload(void) {
  events_mark(FINISHED);
}
