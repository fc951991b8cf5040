// Arguments, timing, checking and reporting, shared by every program.
// docs/programs.md describes the lines that it prints.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef REQUIRE_USM
#pragma omp requires unified_shared_memory
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Repeated kernels run this often. The first pass is reported apart from the others.
enum { PASSES = 11 };

// Reads `VARIANT SIZE SEED [NAME=VALUE ...]`.
void read_arguments(int argc, char **argv);
void set_arguments(const char *variant, const char *size, const char *seed);
void add_parameter(const char *assignment);
int64_t problem_size(void);
int64_t input_seed(void);
// The value of one of program.yaml's parameters.
int64_t parameter(const char *name);
// The parameter `candidate`, which must be from 1 to `count`.
int candidate_number(int count);
// The row of a table that it names.
#define CHOSEN(table) table[candidate_number(sizeof table / sizeof *table) - 1]

// The function named VARIANT_name.
typedef void (*any_function)(void);
any_function variant_function(const char *name);

// Reports the time since the last lap as a phase.
void lap(const char *phase);
// Keeps the time since the last lap as one pass of a kernel that moves `bytes`.
void lap_pass(const char *kernel, int64_t bytes);
// The same for a kernel that also counts its floating-point operations.
void lap_work(const char *kernel, int64_t bytes, int64_t flops);
// Reports each kernel's first pass, the fastest and the median of its others, and that median's
// rates.
void report_passes(void);
void report_device(int on_device);
void report_value(const char *name, double value, const char *unit);
// With separate memories, the trace must show this many copies of at least `array_bytes`.
void expect_copies(int64_t uploads, int64_t downloads, int64_t array_bytes);
// Reports the check, and ends the program with a failure if any value was wrong.
void report_check(int64_t wrong, int64_t checked);
// Ends the program: this machine cannot run the case.
void refuse(const char *reason);

// Makes the host read every cache line, which brings shared pages back to it.
void read_back(const void *array, int64_t bytes);

// For the argument `memory=managed` or `memory=zero-copy`.
void choose_memory(const char *name);
// 1 if each array is its own device copy, as under those two. GCC refuses to update such an array.
int arrays_are_device_copies(void);
// Memory of the variant's kind. No page of it is touched.
void *allocate_array(int64_t count, int64_t item_bytes);
// Host memory that maps copy at the link's full speed.
// Without a GPU it is ordinary memory. The metric `pinned` says which.
void *allocate_pinned(int64_t count, int64_t item_bytes);
int64_t allocated_bytes(void);

// Runs a first, empty kernel, which pays for loading and JIT, and reports where it ran.
void start_device(void);
// Puts an array on the device and gives the pointer for kernels to use.
double *to_device(double *host, int64_t count);
void from_device(double *host, double *device, int64_t count);
// The runtime's own copy, between two results of to_device.
void device_copy(double *to, const double *from, int64_t count);
// The whole of a program that times device_copy: no kernel should beat it by much.
void measure_copy_ceiling(int64_t count);

#ifdef __cplusplus
}
#endif

// A value in [1, 2) that is exact as a float. No two of 2^20 neighbours are equal, and the pattern
// shifts from one such block to the next, so a wrong or truncated index gives a wrong answer.
static inline double input_value(int64_t index, int64_t seed) {
  const int64_t mask = (1 << 20) - 1;
  const int32_t bits = (int32_t)(((index & mask) * 648055 + (index >> 20) * 40503 + seed) & mask);
  return 1.0 + bits * (1.0 / (1 << 20));
}

// 1 if a value is off by more than a relative tolerance, else 0. It finds NaN by its bits, since
// fast floating-point flags let a compiler assume that no comparison ever meets one.
static inline int differs(double value, double expected, double tolerance) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return ((bits >> 52 & 0x7ff) == 0x7ff) | (fabs(value - expected) > tolerance * fabs(expected));
}

// The same with an absolute bound, for a value that may be near zero.
static inline int is_off(double value, double expected, double bound) {
  return differs(value, value, 0) | (fabs(value - expected) > bound);
}
