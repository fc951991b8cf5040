subroutine twice_run(n, a) bind(C)
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  integer(i8), intent(in) :: n
  real(dp), intent(inout) :: a(n)
  integer(i8) :: i

  !$omp target teams distribute parallel do map(tofrom: a)
  do i = 1, n
    a(i) = 2 * a(i)
  end do
end subroutine twice_run
