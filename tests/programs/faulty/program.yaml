description: One sound variant, and one for each way of going wrong
size_counts: integers
drivers: {c: main.c}
metrics:
  kernel: {description: the variant}
variants:
  sound: {sources: {c: sound.c}}
  uncompilable: {sources: {c: uncompilable.c}}
  unlinkable: {sources: {c: unlinkable.c}}
  crashing: {sources: {c: crashing.c}}
  hanging: {sources: {c: hanging.c}}
  endless: {sources: {c: endless.c}}
  wrong: {sources: {c: wrong.c}}
  silent: {sources: {c: silent.c}}
  flaky: {sources: {c: flaky.c}}
