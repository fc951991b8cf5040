! Nothing here is listed by name in a clause, but for a whole variable with allocatable components.
module cells
  implicit none
  type :: cell
    real, allocatable :: rho(:), unallocated(:, :)
    integer :: id
  end type cell
  type(cell) :: world
end module cells

subroutine outside(x_data)
  implicit none
  real :: x_data(7000)
  !$omp target
  x_data(1) = 2
  !$omp end target
end subroutine outside

program implicit_maps
  use cells
  implicit none
  real, allocatable :: first(:), &
    second(:, :)
  real :: plain(7000)
  integer :: i, step

  allocate(world%rho(2000), first(4000), second(5000, 1), source=1.0)
  plain = 1
  do step = 1, 6
    !$omp target map(tofrom: world)
    world%rho(1) = world%rho(1) + 1
    !$omp end target
    !$omp target teams distribute parallel do
    do i = 1, 4000
      first(i) = first(i) + second(i, 1)
    end do
  end do
  call outside(plain)
  print *, world%rho(1), first(1), plain(1)
end program implicit_maps
