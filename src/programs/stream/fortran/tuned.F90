! Each iteration loads from four quarters of the arrays before it stores, which keeps more loads in
! flight. The last n mod 4 iterations take one leftover element each.

! A CPU keeps its runtime's choice of teams and threads.
#if defined(GPU_NVIDIA) || defined(GPU_AMD)
#define GEOMETRY num_teams(teams) thread_limit(threads)
#else
#define GEOMETRY
#endif

module tuned_kernels
  use harness, only: candidate_number, dp, i8
  implicit none
#include "usm.inc"
  private
  public :: tuned_copy, tuned_scale, tuned_add, tuned_triad, tuned_dot

  ! A column for each candidate: the threads in a team, and the most teams. GCC keeps the stacks of
  ! up to 1024 warps between launches, and allocates more every time.
  integer, parameter :: team_threads(8) = [256, 256, 128, 512, 1024, 256, 128, 32]
  integer, parameter :: most_teams(8) = [1024, 128, 256, 528, 264, 8192, 65536, 1024]

contains

  subroutine choose_geometry(n, teams, threads)
    integer(i8), intent(in) :: n
    integer, intent(out) :: teams, threads
    integer :: candidate
    candidate = candidate_number(size(most_teams))
    threads = team_threads(candidate)
    teams = int(min(n / (4 * threads) + 1, int(most_teams(candidate), i8)))
#if defined(__GFORTRAN__) && defined(GPU_NVIDIA)
    ! What GCC calls a thread is a warp, whose 32 lanes share a simd loop.
    threads = threads / 32
#endif
  end subroutine choose_geometry

  subroutine tuned_copy(n, a, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n)
    real(dp), intent(inout) :: c(n)
    real(dp) :: x0, x1, x2, x3
    integer(i8) :: i, q
    integer :: teams, threads
    call choose_geometry(n, teams, threads)
    q = n / 4
    !$omp target teams distribute parallel do simd GEOMETRY private(x0, x1, x2, x3)
    do i = 1, n - 3 * q
      if (i <= q) then
        x0 = a(i)
        x1 = a(i + q)
        x2 = a(i + 2 * q)
        x3 = a(i + 3 * q)
        c(i) = x0
        c(i + q) = x1
        c(i + 2 * q) = x2
        c(i + 3 * q) = x3
      else
        c(i + 3 * q) = a(i + 3 * q)
      end if
    end do
  end subroutine tuned_copy

  subroutine tuned_scale(n, s, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, c(n)
    real(dp), intent(inout) :: b(n)
    real(dp) :: x0, x1, x2, x3
    integer(i8) :: i, q
    integer :: teams, threads
    call choose_geometry(n, teams, threads)
    q = n / 4
    !$omp target teams distribute parallel do simd GEOMETRY private(x0, x1, x2, x3)
    do i = 1, n - 3 * q
      if (i <= q) then
        x0 = s * c(i)
        x1 = s * c(i + q)
        x2 = s * c(i + 2 * q)
        x3 = s * c(i + 3 * q)
        b(i) = x0
        b(i + q) = x1
        b(i + 2 * q) = x2
        b(i + 3 * q) = x3
      else
        b(i + 3 * q) = s * c(i + 3 * q)
      end if
    end do
  end subroutine tuned_scale

  subroutine tuned_add(n, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp), intent(inout) :: c(n)
    real(dp) :: x0, x1, x2, x3
    integer(i8) :: i, q
    integer :: teams, threads
    call choose_geometry(n, teams, threads)
    q = n / 4
    !$omp target teams distribute parallel do simd GEOMETRY private(x0, x1, x2, x3)
    do i = 1, n - 3 * q
      if (i <= q) then
        x0 = a(i) + b(i)
        x1 = a(i + q) + b(i + q)
        x2 = a(i + 2 * q) + b(i + 2 * q)
        x3 = a(i + 3 * q) + b(i + 3 * q)
        c(i) = x0
        c(i + q) = x1
        c(i + 2 * q) = x2
        c(i + 3 * q) = x3
      else
        c(i + 3 * q) = a(i + 3 * q) + b(i + 3 * q)
      end if
    end do
  end subroutine tuned_add

  subroutine tuned_triad(n, s, a, b, c) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: s, b(n), c(n)
    real(dp), intent(inout) :: a(n)
    real(dp) :: x0, x1, x2, x3
    integer(i8) :: i, q
    integer :: teams, threads
    call choose_geometry(n, teams, threads)
    q = n / 4
    !$omp target teams distribute parallel do simd GEOMETRY private(x0, x1, x2, x3)
    do i = 1, n - 3 * q
      if (i <= q) then
        x0 = b(i) + s * c(i)
        x1 = b(i + q) + s * c(i + q)
        x2 = b(i + 2 * q) + s * c(i + 2 * q)
        x3 = b(i + 3 * q) + s * c(i + 3 * q)
        a(i) = x0
        a(i + q) = x1
        a(i + 2 * q) = x2
        a(i + 3 * q) = x3
      else
        a(i + 3 * q) = b(i + 3 * q) + s * c(i + 3 * q)
      end if
    end do
  end subroutine tuned_triad

  real(dp) function tuned_dot(n, a, b) bind(C)
    integer(i8), intent(in) :: n
    real(dp), intent(in) :: a(n), b(n)
    real(dp) :: total
    integer(i8) :: i, q
    integer :: teams, threads
    call choose_geometry(n, teams, threads)
    q = n / 4
    total = 0
    !$omp target teams distribute parallel do simd GEOMETRY reduction(+: total) map(tofrom: total)
    do i = 1, n - 3 * q
      if (i <= q) then
        total = total + ((a(i) * b(i) + a(i + q) * b(i + q)) &
                         + (a(i + 2 * q) * b(i + 2 * q) + a(i + 3 * q) * b(i + 3 * q)))
      else
        total = total + a(i + 3 * q) * b(i + 3 * q)
      end if
    end do
    tuned_dot = total
  end function tuned_dot

end module tuned_kernels
