#define _GNU_SOURCE
#include "harness.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_KERNELS = 16, MAX_PARAMETERS = 8, MAX_NAME = 128 };
enum { EXIT_WRONG = 1, EXIT_USAGE = 2, EXIT_REFUSED = 3 };

static struct {
  char variant[MAX_NAME];
  int64_t size, seed;
} arguments;

static struct {
  char name[MAX_NAME];
  int64_t value;
} parameters[MAX_PARAMETERS];
static int parameter_count;

static struct kernel {
  char name[MAX_NAME];
  int64_t bytes, flops;
  int passes;
  double seconds[PASSES];
} kernels[MAX_KERNELS];
static int kernel_count;

static struct timespec last_lap;

static void restart_clock(void) {
  clock_gettime(CLOCK_MONOTONIC, &last_lap);
}

static double seconds_since_lap(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)(now.tv_sec - last_lap.tv_sec) + 1e-9 * (double)(now.tv_nsec - last_lap.tv_nsec);
}

static void misuse(const char *problem, const char *value) {
  fprintf(stderr, "error: %s: %s\n", problem, value);
  exit(EXIT_USAGE);
}

static int64_t read_count(const char *text, int64_t least) {
  char *end;
  errno = 0;
  const int64_t count = strtoll(text, &end, 10);
  if (errno || end == text || *end || count < least)
    misuse("not a usable count", text);
  return count;
}

void set_arguments(const char *variant, const char *size, const char *seed) {
  // What was printed before a crash must reach the log.
  setvbuf(stdout, NULL, _IOLBF, 0);
  snprintf(arguments.variant, MAX_NAME, "%s", variant);
  arguments.size = read_count(size, 1);
  arguments.seed = read_count(seed, 0) % (1 << 20);
  restart_clock();
}

void add_parameter(const char *assignment) {
  const char *equals = strchr(assignment, '=');
  if (!strncmp(assignment, "memory=", strlen("memory="))) {
    choose_memory(equals + 1);
    return;
  }
  if (!equals || parameter_count == MAX_PARAMETERS)
    misuse("not a usable parameter", assignment);
  const int length = (int)(equals - assignment);
  snprintf(parameters[parameter_count].name, MAX_NAME, "%.*s", length, assignment);
  parameters[parameter_count++].value = read_count(equals + 1, 1);
}

void read_arguments(int argc, char **argv) {
  if (argc < 4)
    misuse("expected the arguments", "VARIANT SIZE SEED [NAME=VALUE ...]");
  for (int i = 4; i < argc; i++)
    add_parameter(argv[i]);
  set_arguments(argv[1], argv[2], argv[3]);
}

int64_t parameter(const char *name) {
  int i = 0;
  while (i < parameter_count && strcmp(parameters[i].name, name))
    i++;
  if (i == parameter_count)
    misuse("no argument gives the parameter", name);
  return parameters[i].value;
}

int candidate_number(int count) {
  const int64_t number = parameter("candidate");
  if (number > count) {
    fprintf(stderr, "error: the candidates are 1 to %d, not %" PRId64 "\n", count, number);
    exit(EXIT_USAGE);
  }
  return (int)number;
}

int64_t problem_size(void) {
  return arguments.size;
}

int64_t input_seed(void) {
  return arguments.seed;
}

any_function variant_function(const char *name) {
  char symbol[2 * MAX_NAME];
  snprintf(symbol, sizeof symbol, "%s_%s", arguments.variant, name);
  void *function = dlsym(RTLD_DEFAULT, symbol);
  if (!function)
    misuse("this binary has no function", symbol);
  return (any_function)function;
}

static void report_metric(const char *name, const char *suffix, double value, const char *unit) {
  printf("offloadlab metric %s%s %.12g %s\n", name, suffix, value, unit);
}

void report_value(const char *name, double value, const char *unit) {
  report_metric(name, "", value, unit);
}

void expect_copies(int64_t uploads, int64_t downloads, int64_t array_bytes) {
  report_value("expected_uploads", (double)uploads, "copies");
  report_value("expected_downloads", (double)downloads, "copies");
  report_value("smallest_array", (double)array_bytes, "B");
}

void lap(const char *phase) {
  report_metric(phase, "", seconds_since_lap(), "s");
  restart_clock();
}

void lap_pass(const char *name, int64_t bytes) {
  lap_work(name, bytes, 0);
}

void lap_work(const char *name, int64_t bytes, int64_t flops) {
  const double seconds = seconds_since_lap();
  struct kernel *kernel = kernels;
  while (kernel < kernels + kernel_count && strcmp(kernel->name, name))
    kernel++;
  if (kernel == kernels + MAX_KERNELS || kernel->passes == PASSES)
    misuse("too many kernels or passes", name);
  if (kernel == kernels + kernel_count) {
    kernel_count++;
    snprintf(kernel->name, MAX_NAME, "%s", name);
    kernel->bytes = bytes;
    kernel->flops = flops;
  }
  kernel->seconds[kernel->passes++] = seconds;
  restart_clock();
}

static int compare_doubles(const void *left, const void *right) {
  const double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

void report_passes(void) {
  for (struct kernel *kernel = kernels; kernel < kernels + kernel_count; kernel++) {
    double *steady = kernel->seconds + 1;
    const int count = kernel->passes - 1;
    qsort(steady, count, sizeof *steady, compare_doubles);
    const double median = (steady[(count - 1) / 2] + steady[count / 2]) / 2;
    report_metric(kernel->name, "_first_pass", kernel->seconds[0], "s");
    report_metric(kernel->name, "_fastest_pass", steady[0], "s");
    report_metric(kernel->name, "", median, "s");
    if (kernel->bytes)
      report_metric(kernel->name, "_bandwidth", 1e-9 * (double)kernel->bytes / median, "GB/s");
    if (kernel->flops)
      report_metric(kernel->name, "_flops", 1e-9 * (double)kernel->flops / median, "GFLOP/s");
  }
  restart_clock();
}

// With the CPU as its device, LLVM loads each program's kernels from a file that it never removes.
static int remove_kernel_file(struct dl_phdr_info *library, size_t size, void *unused) {
  static const char prefix[] = "/tmp/tmpfile_";
  if (!strncmp(library->dlpi_name, prefix, strlen(prefix)))
    remove(library->dlpi_name);
  return 0;
}

void report_device(int on_device) {
  dl_iterate_phdr(remove_kernel_file, NULL);
  printf("offloadlab ran_on %s\n", on_device ? "device" : "host");
  restart_clock();
}

void report_check(int64_t wrong, int64_t checked) {
  lap("check");
  report_value("footprint", (double)allocated_bytes(), "B");
  if (wrong) {
    printf("offloadlab check failed %" PRId64 " of %" PRId64 " values are wrong\n", wrong, checked);
    exit(EXIT_WRONG);
  }
  printf("offloadlab check passed %" PRId64 " values\n", checked);
}

void refuse(const char *reason) {
  printf("offloadlab unsupported %s\n", reason);
  exit(EXIT_REFUSED);
}

void read_back(const void *array, int64_t bytes) {
  const volatile char *first = array;
  for (int64_t i = 0; i < bytes; i += 64)
    (void)first[i];
}
