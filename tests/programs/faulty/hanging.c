#include <stdio.h>
#include <unistd.h>

int hanging_answer(void) {
  fork();
  printf("process %d hangs\n", getpid());
  return pause();
}
