! The loop construct leaves the mapping to the compiler.
module loop_kernels
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  private
  public :: loop_copy, loop_scale, loop_add, loop_triad, loop_dot

contains

  subroutine loop_copy(n, a, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n)
    real(dp), intent(inout) :: c(n)
    integer(i8) :: i
    !$omp target teams loop
    do i = 1, n
      c(i) = a(i)
    end do
  end subroutine loop_copy

  subroutine loop_scale(n, s, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, c(n)
    real(dp), intent(inout) :: b(n)
    integer(i8) :: i
    !$omp target teams loop
    do i = 1, n
      b(i) = s * c(i)
    end do
  end subroutine loop_scale

  subroutine loop_add(n, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp), intent(inout) :: c(n)
    integer(i8) :: i
    !$omp target teams loop
    do i = 1, n
      c(i) = a(i) + b(i)
    end do
  end subroutine loop_add

  subroutine loop_triad(n, s, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, b(n), c(n)
    real(dp), intent(inout) :: a(n)
    integer(i8) :: i
    !$omp target teams loop
    do i = 1, n
      a(i) = b(i) + s * c(i)
    end do
  end subroutine loop_triad

  real(dp) function loop_dot(n, a, b) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp) :: total
    integer(i8) :: i
    total = 0
    !$omp target teams loop reduction(+: total) map(tofrom: total)
    do i = 1, n
      total = total + a(i) * b(i)
    end do
    loop_dot = total
  end function loop_dot

end module loop_kernels
