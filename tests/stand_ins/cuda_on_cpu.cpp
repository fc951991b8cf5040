// Threads are fibres, so a run is the same every time. With DIRECTION=backward, blocks and threads
// run in the opposite order: a thread that reads another's value with no barrier between them gets
// the wrong one in one of the two orders.

// Its check on longjmp refuses a jump to another stack.
#undef _FORTIFY_SOURCE

#include "cuda_on_cpu.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

dim3 gridDim, blockDim, blockIdx, threadIdx;

constexpr unsigned MOST_THREADS = 1024, MOST_BLOCKS_DOWN = 65535, STACK_BYTES = 1 << 15;
static const bool backward = getenv("DIRECTION") && !strcmp(getenv("DIRECTION"), "backward");

static void fail(const char *problem) {
  fprintf(stderr, "error: %s\n", problem);
  exit(EXIT_FAILURE);
}

// An array touches a forbidden page at its end, or when running backward at its start.
cudaError_t cudaMalloc(double **memory, size_t bytes) {
  const size_t page = sysconf(_SC_PAGESIZE), rounded = (bytes + page - 1) / page * page;
  void *fenced = mmap(nullptr, rounded + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *inside = (char *)fenced + page;
  if (fenced == MAP_FAILED || mprotect(inside, rounded, PROT_READ | PROT_WRITE))
    fail("out of memory");
  *memory = (double *)(backward ? inside : inside + rounded - bytes);
  return cudaSuccess;
}

static uint64_t volume(dim3 shape) {
  return (uint64_t)shape.x * shape.y * shape.z;
}

static dim3 place_of(uint64_t turn, dim3 shape) {
  const uint64_t index = backward ? volume(shape) - 1 - turn : turn;
  return dim3(index % shape.x, index / shape.x % shape.y, index / shape.x / shape.y);
}

static struct Fibre {
  jmp_buf paused;
  char *stack;
} fibres[MOST_THREADS], *running;
static jmp_buf scheduler;

static void (*kernel)(void *);
static void *kernel_argument;
// How many of this block's threads have started, and how many are at the barrier.
static unsigned started, waiting;

// swapcontext would make a system call each time.
static void pause_fibre() {
  if (!_setjmp(running->paused))
    _longjmp(scheduler, 1);
}

// A fibre takes one thread after another, until one of them stops at a barrier.
static void run_threads() {
  for (;;) {
    while (started < volume(blockDim)) {
      threadIdx = place_of(started++, blockDim);
      kernel(kernel_argument);
    }
    pause_fibre();
  }
}

void __syncthreads() {
  const dim3 own = threadIdx;
  waiting++;
  pause_fibre();
  threadIdx = own;
}

static void resume(Fibre *fibre) {
  running = fibre;
  if (_setjmp(scheduler))
    return;
  if (running->stack)
    _longjmp(running->paused, 1);
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack.ss_sp = running->stack = (char *)malloc(STACK_BYTES);
  start.uc_stack.ss_size = STACK_BYTES;
  makecontext(&start, run_threads, 0);
  setcontext(&start);
}

static void run_block() {
  const unsigned threads = volume(blockDim);
  started = waiting = 0;
  for (Fibre *fibre = fibres; started < threads; fibre++)
    resume(fibre);
  while (waiting) {
    if (waiting != threads)
      fail("only some threads of a block reached a barrier");
    waiting = 0;
    for (unsigned i = 0; i < threads; i++)
      resume(fibres + i);
  }
}

void run_grid(dim3 grid, dim3 block, void (*thread)(void *), void *argument) {
  if (!volume(grid) || !volume(block) || volume(block) > MOST_THREADS ||
      grid.y > MOST_BLOCKS_DOWN || grid.z > MOST_BLOCKS_DOWN)
    fail("CUDA refuses a launch of this shape");
  gridDim = grid;
  blockDim = block;
  kernel = thread;
  kernel_argument = argument;
  for (uint64_t turn = 0; turn < volume(grid); turn++) {
    blockIdx = place_of(turn, grid);
    run_block();
  }
}
