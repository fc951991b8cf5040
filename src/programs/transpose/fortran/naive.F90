! Neighbouring threads write neighbouring elements, and read a whole column apart.
subroutine naive_transpose(n, in, out) bind(C)
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  integer(i8), intent(in) :: n
  real(dp), intent(in) :: in(n, n)
  real(dp), intent(inout) :: out(n, n)
  integer(i8) :: x, y

  !$omp target teams distribute parallel do collapse(2)
  do y = 1, n
    do x = 1, n
      out(x, y) = in(y, x)
    end do
  end do
end subroutine naive_transpose
