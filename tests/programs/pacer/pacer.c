// Waits while the file PACER_HOLD exists, and gives a wrong answer while PACER_FAIL does.
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int exists(const char *variable) {
  return getenv(variable) && access(getenv(variable), F_OK) == 0;
}

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  start_device();
  usleep(1000 * problem_size());
  while (exists("PACER_HOLD"))
    usleep(20000);
  lap("kernel");
  printf("offloadlab metric process %d id\n", getpid());
  report_check(exists("PACER_FAIL") && strstr(argv[0], "clang"), 1);
}
