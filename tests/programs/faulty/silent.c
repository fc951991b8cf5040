#include <stdlib.h>
int silent_answer(void) {
  exit(0);
}
