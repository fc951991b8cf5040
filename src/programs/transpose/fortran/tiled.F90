! A team works on one tile at a time, so its strided reads come from cache.
subroutine tiled_transpose(n, in, out) bind(C)
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  integer(i8), intent(in) :: n
  real(dp), intent(in) :: in(n, n)
  real(dp), intent(inout) :: out(n, n)
  integer, parameter :: edge = 32
  integer(i8) :: top, left
  integer :: x, y

  !$omp target teams distribute collapse(2)
  do top = 0, n - 1, edge
    do left = 0, n - 1, edge
      !$omp parallel do collapse(2)
      do y = 1, edge
        do x = 1, edge
          if (top + y <= n .and. left + x <= n) out(left + x, top + y) = in(top + y, left + x)
        end do
      end do
    end do
  end do
end subroutine tiled_transpose
