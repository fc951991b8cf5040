// What the compiler told the runtime about the directive that this thread is in.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// The items of its clauses.
struct items {
  int32_t count;
  void **begins;
  int64_t *sizes, *types;
  // Each as ";name;file;line;column;;". Null without -g.
  const char **names;
};

struct directive {
  // ";file;function;line;column;;"
  const char *place;
  struct items items;
  bool nowait;
  // Of a target region: see kernels.h.
  const void *kernel;
};

// The wrappers fill this in, and the tool empties it when the directive ends.
extern _Thread_local struct directive directive;
// The tool sets this whenever the runtime tells it of a directive.
extern _Thread_local bool runtime_called_back;

bool entry_points_are_wrapped(void);
