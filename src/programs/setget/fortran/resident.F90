! b lives on the device, so only a moves: once each way.
subroutine resident_run(n, a, b) bind(C)
  use harness, only: sp, i8, lap
  implicit none
#include "usm.inc"
  integer(i8), intent(in) :: n
  real(sp), intent(inout) :: a(n), b(n)
  integer(i8) :: i

  !$omp target enter data map(alloc: b)
  call lap("device_allocate")

  !$omp target teams distribute parallel do map(to: a)
  do i = 1, n
    b(i) = a(i)
  end do
  call lap("set")

  !$omp target teams distribute parallel do
  do i = 1, n
    b(i) = 2 * b(i)
  end do
  call lap("kernel")

  !$omp target teams distribute parallel do map(from: a)
  do i = 1, n
    a(i) = b(i)
  end do
  call lap("get")

  !$omp target exit data map(delete: b)
  call lap("device_free")
end subroutine resident_run
