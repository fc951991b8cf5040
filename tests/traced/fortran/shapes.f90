! An assumed-shape array that goes there and back for each step.
program shapes
  implicit none
  real(8), allocatable :: heat(:)
  integer :: step

  allocate (heat(100000), source=1d0)
  do step = 1, 3
    call double(heat)
  end do
  if (any(heat /= 8)) error stop "wrong answer"

contains

  subroutine double(values)
    real(8), intent(inout) :: values(:)
    integer :: i

    !$omp target teams distribute parallel do map(tofrom: values)
    do i = 1, size(values)
      values(i) = 2 * values(i)
    end do
  end subroutine double

end program shapes
