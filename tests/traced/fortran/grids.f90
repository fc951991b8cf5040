! Types, and procedures that offload, in a file of their own.
module grids
  implicit none
  integer, parameter :: n = 1000

  type :: grid
    integer :: cells
    real(8), allocatable :: u(:), v(:, :)
  end type grid

  type :: model
    type(grid) :: fine, coarse
  end type model

  real(8), allocatable :: Raw_Data(:)
  real(8) :: fixed_data(6 * n)

contains

  subroutine double(field)
    real(8), intent(inout) :: field(:)
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: field)
    do i = 1, size(field)
      field(i) = 2 * field(i)
    end do
  end subroutine double

  subroutine relax(g)
    type(grid), intent(inout) :: g
    integer :: i
    !$omp target teams distribute parallel do map(tofrom: g%u) map(to: g%v)
    do i = 1, n
      g%u(i) = g%u(i) + g%v(i, 2)
    end do
  end subroutine relax

end module grids
