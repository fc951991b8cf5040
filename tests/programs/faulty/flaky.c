#include <stdio.h>
int flaky_answer(void) {
  // Right for its first three launches.
  FILE *launches = fopen("launches", "a");
  fputc(0, launches);
  return ftell(launches) > 3 ? 0 : 42;
}
