! The combined construct, without simd.
module parallel_for_kernels
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  private
  public :: parallel_for_copy, parallel_for_scale, parallel_for_add, &
            parallel_for_triad, parallel_for_dot

contains

  subroutine parallel_for_copy(n, a, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n)
    real(dp), intent(inout) :: c(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      c(i) = a(i)
    end do
  end subroutine parallel_for_copy

  subroutine parallel_for_scale(n, s, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, c(n)
    real(dp), intent(inout) :: b(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      b(i) = s * c(i)
    end do
  end subroutine parallel_for_scale

  subroutine parallel_for_add(n, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp), intent(inout) :: c(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      c(i) = a(i) + b(i)
    end do
  end subroutine parallel_for_add

  subroutine parallel_for_triad(n, s, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, b(n), c(n)
    real(dp), intent(inout) :: a(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      a(i) = b(i) + s * c(i)
    end do
  end subroutine parallel_for_triad

  real(dp) function parallel_for_dot(n, a, b) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp) :: total
    integer(i8) :: i
    total = 0
    !$omp target teams distribute parallel do reduction(+: total) map(tofrom: total)
    do i = 1, n
      total = total + a(i) * b(i)
    end do
    parallel_for_dot = total
  end function parallel_for_dot

end module parallel_for_kernels
