#include <stdio.h>
int endless_answer(void) {
  for (;;)
    printf("%1000s\n", "more");
}
