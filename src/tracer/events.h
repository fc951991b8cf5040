// One process's events, in a file that outlives a crash. node/recording.py and
// traces/recorded_events.py read these layouts.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))
// A small copy's whole path is a few hundred instructions, and these keep it so.
#define INLINED static inline __attribute__((always_inline))
#define APART static __attribute__((noinline))

enum kind {
  UPLOAD,
  DOWNLOAD,
  DEVICE_COPY,
  LAUNCH,
  ALLOC,
  FREE,
  MAP,
  MIGRATION_IN,
  MIGRATION_OUT,
  // The hash of an earlier download, whose index is in `bytes`.
  CONTENTS,
};
enum construct { TARGET, ENTER_DATA, EXIT_DATA, UPDATE, API, UNKNOWN_CONSTRUCT };
// The work was only queued, so `took` is not how long it ran.
enum { QUEUED = 1, MAP_TYPE_KNOWN = 2 };

struct event {
  uint8_t kind, construct, flags;
  int8_t device;
  uint16_t map_type, thread;
  // Positions in the file of names, from 1.
  uint16_t place, name;
  uint32_t region;
  uint64_t start;
  // In ticks. The tracer's own time follows the event's.
  float took, own;
  uint64_t host_address, device_address;
  union {
    uint64_t bytes, teams;
  };
  union {
    uint64_t hash, threads;
  };
};

// What became of the process.
enum state {
  FINISHED = 1,
  // A device's use could not have gone unseen.
  WATCHING = 2,
  NO_CALLBACKS = 4,
  NO_DEVICES = 8,
  LIBGOMP = 16,
  ASKED_FOR_ADDRESS = 32,
  // With no device, the runtime ends the program and does not fall back on the host.
  MANDATORY = 64,
  // The process may have had later events than its file holds.
  UNSAVED_EVENTS = 256,
};

extern bool ticks_are_cycles;

static inline uint64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static inline uint64_t ticks(void) {
#ifdef __x86_64__
  if (ticks_are_cycles)
    return __builtin_ia32_rdtsc();
#endif
  return nanoseconds(CLOCK_MONOTONIC);
}

// False if no recording was asked for, or its file can't be made.
bool events_open(const char *recorder, bool count_cycles);
// Gives the event's index, and adds any slow work to its `own`. The texts are known by their
// addresses until `events_forget_names`.
uint64_t events_add(struct event *event, const char *place, const char *name);
void events_forget_names(void);
void events_lost(uint64_t count);
void events_mark(enum state state);
void events_problem(const char *text);
