description: Sleeps, and tells each launch from every other
size_counts: milliseconds
metrics:
  kernel: {description: the sleep}
variants:
  first: {standalone: true, sources: {c: pacer.c}}
  second: {standalone: true, sources: {c: pacer.c}}
