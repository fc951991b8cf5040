#include <signal.h>
int crashing_answer(void) {
  return raise(SIGSEGV);
}
