// Preloaded, this makes every file system refuse what Cray's DVS does: flock, and writable shared
// mappings of files. With NO_LOCKS_AT_ALL it also refuses POSIX locks.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ENOTSUPP = 524 };

static int refuse(void) {
  errno = ENOTSUPP;
  return -1;
}

int flock(int descriptor, int operation) {
  return refuse();
}

// Shared memory and semaphores are files too, but of the node's own.
static int is_in_memory(int descriptor) {
  struct stat file, memory;
  return !fstat(descriptor, &file) && !stat("/dev/shm", &memory) && file.st_dev == memory.st_dev;
}

void *mmap(void *address, size_t bytes, int access, int flags, int descriptor, off_t offset) {
  if (descriptor >= 0 && flags & MAP_SHARED && access & PROT_WRITE && !is_in_memory(descriptor))
    return (void *)(long)refuse();
  return (void *)syscall(SYS_mmap, address, bytes, access, flags, descriptor, offset);
}

void *mmap64(void *, size_t, int, int, int, off_t) __attribute__((alias("mmap")));

int fcntl64(int descriptor, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);
  if ((command == F_SETLK || command == F_SETLKW) && getenv("NO_LOCKS_AT_ALL"))
    return refuse();
  return syscall(SYS_fcntl, descriptor, command, argument);
}
