// The file is a header, a ring of the latest events, and then every block of events that was
// filled. Header and ring are a shared mapping, so the kernel keeps them however the process ends.
// Where the file system has no such mappings, as with Cray's DVS, they are written out at times.
#include "events.h"
#include "background.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <semaphore.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BLOCK = 2048, RING = 16 * BLOCK, NAME_SLOTS = 2 * (UINT16_MAX + 1) };

static struct file {
  uint64_t count, lost;
  // The same in the files of one process.
  uint32_t host, pid;
  int32_t rank, ranks;
  uint32_t state, problem;
  // Two readings of both clocks give a tick's length.
  uint64_t epoch_ns, first_tick, first_ns, last_tick, last_ns;
  _Alignas(128) struct event ring[RING];
} *file;

bool ticks_are_cycles;
static bool locked;
static const char *recorder;
static char events_path[PATH_MAX], names_path[PATH_MAX + 8];
static bool failed;
static uint64_t next_reading;
static uint16_t name_count;
static struct name {
  const char *text;
  uint16_t position;
} *names;

// Saves filled blocks on a spare core. Where it falls behind, the program's own thread does.
static struct {
  pthread_mutex_t lock;
  pthread_t thread;
  sem_t wanted;
  bool started, failed;
  uint64_t saved;
} saver = {.lock = PTHREAD_MUTEX_INITIALIZER};

// Used when `file` is private memory.
static struct {
  bool in_use, after_each_event, failed;
  uint64_t count;
} writer;

// Opened afresh each time: the program may close descriptors that it doesn't know, and reuse them.
static bool append(const char *path, const void *data, size_t bytes) {
  const int earlier = errno,
            descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  bool whole = descriptor >= 0 && write(descriptor, data, bytes) == (ssize_t)bytes;
  whole &= descriptor >= 0 && close(descriptor) == 0;
  errno = earlier;
  return whole;
}

// Called at least at the start of each block, so the new events lie together in the ring.
APART void write_out(void) {
  if (!writer.in_use)
    return;
  // Past its first block, a process that is killed may lose events, and its file says so.
  writer.after_each_event = file->count < BLOCK || file->state & FINISHED;
  if (writer.after_each_event)
    __atomic_fetch_and(&file->state, ~UNSAVED_EVENTS, __ATOMIC_RELAXED);
  else
    __atomic_fetch_or(&file->state, UNSAVED_EVENTS, __ATOMIC_RELAXED);
  const int earlier = errno, descriptor = open(events_path, O_WRONLY | O_CLOEXEC);
  const struct event *first = &file->ring[writer.count % RING];
  const ssize_t bytes = (file->count - writer.count) * sizeof *first;
  if (descriptor >= 0) {
    // A header must never count events that the file lacks.
    writer.failed |= pwrite(descriptor, first, bytes, (char *)first - (char *)file) != bytes;
    if (!writer.failed)
      writer.failed = pwrite(descriptor, file, offsetof(struct file, ring), 0) < 0;
    close(descriptor);
  } else
    writer.failed = true;
  writer.count = file->count;
  errno = earlier;
}

static int first_number(const char *const *variables) {
  for (; *variables; variables++)
    if (getenv(*variables))
      return atoi(getenv(*variables));
  return -1;
}

APART void read_clocks(void) {
  // Again if the thread was interrupted between the two.
  uint64_t before, tick, tries = 0;
  do {
    before = nanoseconds(CLOCK_MONOTONIC);
    tick = ticks_are_cycles ? ticks() : before;
  } while (nanoseconds(CLOCK_MONOTONIC) - before > 500 && ++tries < 10);
  file->last_ns = before;
  file->last_tick = tick;
  next_reading = 2 * file->last_tick - file->first_tick;
}

// RANK_VARIABLES comes from node/recorders.py.
static void describe_process(void) {
  char host[256] = "";
  gethostname(host, sizeof host - 1);
  for (const char *letter = host; *letter; letter++)
    file->host = file->host * 131 + *letter;
  file->pid = getpid();
  file->rank = first_number((const char *[]){RANK_VARIABLES, NULL});
  file->ranks = first_number(
      (const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", NULL});
  file->epoch_ns = nanoseconds(CLOCK_REALTIME);
  read_clocks();
  file->first_ns = file->last_ns;
  file->first_tick = next_reading = file->last_tick;
}

// Sets `file`, or returns the error.
static int map_file(int descriptor) {
  const int access = PROT_READ | PROT_WRITE;
  void *memory = MAP_FAILED;
  // With its blocks in place, a full disk can't fault a write to the mapping.
  if (posix_fallocate(descriptor, 0, sizeof *file) == 0)
    memory = mmap(NULL, sizeof *file, access, MAP_SHARED, descriptor, 0);
  writer = (__typeof__(writer)){.in_use = memory == MAP_FAILED};
  if (writer.in_use) {
    memory = mmap(NULL, sizeof *file, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
      return errno;
    const ssize_t written = write(descriptor, memory, sizeof *file);
    if (written != sizeof *file) {
      const int error = written < 0 ? errno : ENOSPC;
      munmap(memory, sizeof *file);
      return error;
    }
  }
  file = memory;
  return 0;
}

APART bool make_file(void) {
  const char *folder = getenv("OFFLOADLAB_RECORDING");
  if (failed || !recorder || !folder)
    return false;
  snprintf(events_path, sizeof events_path, "%s/%s-XXXXXX", folder, recorder);
  const int descriptor = mkostemp(events_path, O_CLOEXEC);
  snprintf(names_path, sizeof names_path, "%s.names", events_path);
  const int error = descriptor < 0 ? errno : map_file(descriptor);
  if (descriptor >= 0)
    close(descriptor);
  if ((failed = error)) {
    fprintf(stderr, "offloadlab: cannot record in %s: %s\n", folder, strerror(error));
    return false;
  }
  describe_process();
  write_out();
  return true;
}

APART void add_name(struct name *slot, const char *text) {
  if (name_count < UINT16_MAX && append(names_path, text, strlen(text) + 1))
    *slot = (struct name){text, ++name_count};
  else
    name_count = UINT16_MAX;
}

INLINED uint16_t position_of(const char *text) {
  if (!text || (!names && !(names = calloc(NAME_SLOTS, sizeof *names))))
    return 0;
  size_t slot = ((uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >> 32) % NAME_SLOTS;
  while (names[slot].text && names[slot].text != text)
    slot = (slot + 1) % NAME_SLOTS;
  if (!names[slot].text)
    add_name(&names[slot], text);
  return names[slot].position;
}

// Cheaper than a mutex, and nearly always held for nanoseconds.
static inline void take_lock(void) {
  while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE))
    sched_yield();
}

static inline void drop_lock(void) {
  __atomic_clear(&locked, __ATOMIC_RELEASE);
}

// A child gets a file of its own, if it ever has an event.
static void leave_parents_file(void) {
  if (file)
    munmap(file, sizeof *file);
  file = NULL;
  name_count = next_reading = 0;
  saver = (__typeof__(saver)){.lock = PTHREAD_MUTEX_INITIALIZER};
  drop_lock();
  events_forget_names();
}

static bool kernel_trusts_cycles(void) {
  char source[8] = "";
  FILE *setting = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
  const bool trusted = setting && fgets(source, sizeof source, setting) && !strcmp(source, "tsc\n");
  if (setting)
    fclose(setting);
  return trusted;
}

bool events_open(const char *name, bool count_cycles) {
  const int earlier = errno;
  take_lock();
  if (!recorder) {
    recorder = name;
    ticks_are_cycles = count_cycles && kernel_trusts_cycles();
    pthread_atfork(take_lock, drop_lock, leave_parents_file);
  }
  const bool open = file || make_file();
  drop_lock();
  errno = earlier;
  return open;
}

static void save_blocks(void) {
  pthread_mutex_lock(&saver.lock);
  while (!saver.failed && saver.saved + BLOCK <= __atomic_load_n(&file->count, __ATOMIC_ACQUIRE))
    if (append(events_path, &file->ring[saver.saved % RING], BLOCK * sizeof *file->ring))
      __atomic_add_fetch(&saver.saved, BLOCK, __ATOMIC_RELEASE);
    else
      saver.failed = true;
  pthread_mutex_unlock(&saver.lock);
}

static void *save_when_wanted(void *unused) {
  for (;;)
    if (sem_wait(&saver.wanted) == 0)
      save_blocks();
  return unused;
}

static bool ring_is_full(void) {
  return file->count >= __atomic_load_n(&saver.saved, __ATOMIC_ACQUIRE) + RING;
}

APART bool make_room(void) {
  if (!saver.started && spare_cores() > 0 && sem_init(&saver.wanted, 0, 0) == 0)
    saver.started = start_in_background(&saver.thread, save_when_wanted);
  if (ring_is_full())
    save_blocks();
  else if (saver.started)
    sem_post(&saver.wanted);
  return !ring_is_full();
}

INLINED void note_own_time(struct event *event) {
  read_clocks();
  // An event that CUPTI hands over is long past, and the program is not waiting for it.
  if (event->construct != UNKNOWN_CONSTRUCT)
    event->own = (int64_t)(file->last_tick - event->start) - event->took;
}

APART void write_event(uint64_t index) {
  write_out();
  note_own_time(&file->ring[index % RING]);
  // So that this time is written with the next event.
  writer.count = index;
}

INLINED uint64_t store(struct event *event, const char *place, const char *name) {
  const uint64_t index = file->count;
  const uint16_t names_before = name_count;
  const bool new_block = __builtin_expect(index % BLOCK == 0, 0) && index;
  if (new_block && !make_room()) {
    file->lost++;
    return UINT64_MAX;
  }
  event->place = position_of(place);
  event->name = position_of(name);
  if (new_block || name_count != names_before || event->start > next_reading) {
    write_out();
    note_own_time(event);
  }
  file->ring[index % RING] = *event;
  __atomic_store_n(&file->count, index + 1, __ATOMIC_RELEASE);
  // The saver's core may have that line, and the next lock would wait for it.
  __builtin_prefetch(&file->ring[(index + 4) % RING], 1);
  if (__builtin_expect(writer.after_each_event, 0))
    write_event(index);
  return index;
}

extern inline __attribute__((always_inline)) uint64_t events_add(struct event *event,
                                                                 const char *place,
                                                                 const char *name) {
  take_lock();
  const uint64_t index =
      __builtin_expect(file || make_file(), 1) ? store(event, place, name) : UINT64_MAX;
  drop_lock();
  return index;
}

void events_forget_names(void) {
  take_lock();
  free(names);
  names = NULL;
  drop_lock();
}

void events_lost(uint64_t count) {
  take_lock();
  if (file) {
    file->lost += count;
    write_out();
  }
  drop_lock();
}

// Never waits: a signal's handler may call exit while its thread holds the lock.
void events_mark(enum state state) {
  if (!file)
    return;
  __atomic_fetch_or(&file->state, state, __ATOMIC_RELAXED);
  if (!__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) {
    read_clocks();
    write_out();
    drop_lock();
  }
}

void events_problem(const char *text) {
  take_lock();
  if (file) {
    file->problem = position_of(text);
    write_out();
  }
  drop_lock();
}
