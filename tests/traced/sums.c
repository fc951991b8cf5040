// Also C++. Its names are such as ifx makes up, and `s.f` might be a Fortran file.
#include <stdio.h>

static double U_data[2000], U_dv[9];

static double total(int n) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(U_data) map(to : U_dv) reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += U_data[i] += 1 + U_dv[0];
  return sum;
}

int main(int count, char **words) {
  struct {
    double f[100];
    int other;
  } s;
  double sum = 0;
  for (int step = 0; step < 6; step++)
    sum += total(2000 * count);
#pragma omp target map(from : s.f)
  s.f[0] = 1;
  printf("%g\n", sum + s.f[0]);
}
