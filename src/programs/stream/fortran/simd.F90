! The combined construct with simd, which GCC needs in order to use a warp's lanes.
module simd_kernels
  use harness, only: dp, i8
  implicit none
#include "usm.inc"
  private
  public :: simd_copy, simd_scale, simd_add, simd_triad, simd_dot

contains

  subroutine simd_copy(n, a, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n)
    real(dp), intent(inout) :: c(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do simd
    do i = 1, n
      c(i) = a(i)
    end do
  end subroutine simd_copy

  subroutine simd_scale(n, s, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, c(n)
    real(dp), intent(inout) :: b(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do simd
    do i = 1, n
      b(i) = s * c(i)
    end do
  end subroutine simd_scale

  subroutine simd_add(n, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp), intent(inout) :: c(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do simd
    do i = 1, n
      c(i) = a(i) + b(i)
    end do
  end subroutine simd_add

  subroutine simd_triad(n, s, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, b(n), c(n)
    real(dp), intent(inout) :: a(n)
    integer(i8) :: i
    !$omp target teams distribute parallel do simd
    do i = 1, n
      a(i) = b(i) + s * c(i)
    end do
  end subroutine simd_triad

  real(dp) function simd_dot(n, a, b) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp) :: total
    integer(i8) :: i
    total = 0
    !$omp target teams distribute parallel do simd reduction(+: total) map(tofrom: total)
    do i = 1, n
      total = total + a(i) * b(i)
    end do
    simd_dot = total
  end function simd_dot

end module simd_kernels
