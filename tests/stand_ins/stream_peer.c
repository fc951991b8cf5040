// Stands in for BabelStream: its arguments, the columns of its --csv, and its one download of each
// array. With PEER_STAYS_HOME it falls back on the host. Its times are a constant.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const long n = atol(argv[5]);
  const int offload = !getenv("PEER_STAYS_HOME");
  double *arrays = malloc(3 * n * sizeof *arrays);
#pragma omp target teams distribute parallel for map(from : arrays[0 : 3 * n]) if (target : offload)
  for (long i = 0; i < 3 * n; i++)
    arrays[i] = 1;
  const char *kernels[] = {"Copy", "Mul", "Add", "Triad", "Dot"};
  puts("function,num_times,n_elements,sizeof,max_MB_per_sec,min_runtime,max_runtime,avg_runtime");
  for (int k = 0; k < 5; k++)
    printf("%s,%s,%ld,8,1,1000,2000,1500\n", kernels[k], argv[3], n);
}
