! Only the tile is read with a stride. A compiler may put it in the GPU's shared memory, where the
! extra row spreads a row's elements over the banks.
subroutine shared_tile_transpose(n, in, out) bind(C)
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  integer(i8), intent(in) :: n
  real(dp), intent(in) :: in(n, n)
  real(dp), intent(inout) :: out(n, n)
  integer, parameter :: edge = 32
  real(dp) :: tile(edge + 1, edge)
  integer(i8) :: top, left
  integer :: x, y

  !$omp target teams distribute collapse(2) private(tile)
  do top = 0, n - 1, edge
    do left = 0, n - 1, edge
      !$omp parallel do collapse(2)
      do x = 1, edge
        do y = 1, edge
          if (top + y <= n .and. left + x <= n) tile(y, x) = in(top + y, left + x)
        end do
      end do
      !$omp parallel do collapse(2)
      do y = 1, edge
        do x = 1, edge
          if (top + y <= n .and. left + x <= n) out(left + x, top + y) = tile(y, x)
        end do
      end do
    end do
  end do
end subroutine shared_tile_transpose
