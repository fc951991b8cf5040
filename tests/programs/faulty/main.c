#include "harness.h"

int main(int argc, char **argv) {
  read_arguments(argc, argv);
  int (*answer)(void) = (int (*)(void))variant_function("answer");
  start_device();
  const int given = answer();
  lap("kernel");
  report_check(given != 42, 1);
}
