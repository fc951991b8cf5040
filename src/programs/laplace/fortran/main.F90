! First touch: the host's threads write both grids. c/main.c explains the input and the tolerances.
program laplace
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_f_procpointer, c_loc
  use harness
  implicit none
#include "usm.inc"

  abstract interface
    real(dp) function reducing_kernel(n, in, out) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: in(n, n)
      real(dp), intent(inout) :: out(n, n)
    end function reducing_kernel

    subroutine plain_kernel(n, in, out) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: in(n, n)
      real(dp), intent(inout) :: out(n, n)
    end subroutine plain_kernel
  end interface

  integer, parameter :: modes = 3, sweeps = 3 * passes
  real(dp), parameter :: rounding = 10 * (2 * sweeps + 32) * epsilon(1.0_dp)

  procedure(reducing_kernel), pointer :: with_max, with_sum
  procedure(plain_kernel), pointer :: with_none
  real(dp), pointer, contiguous :: a(:, :), b(:, :), sines(:, :, :)
  real(dp) :: heights(modes, 0:sweeps), largest(passes), sums(passes)
  integer(i8) :: n, x, y, wrong
  integer :: pass

  call read_arguments()
  call c_f_procpointer(variant_function("max"), with_max)
  call c_f_procpointer(variant_function("sum"), with_sum)
  call c_f_procpointer(variant_function("none"), with_none)
  n = problem_size()
  call start_device()
  if (n < 3) call refuse("a grid needs 3 rows to have an interior")

  call c_f_pointer(allocate_array(n * n, 8_i8), a, [n, n])
  call c_f_pointer(allocate_array(n * n, 8_i8), b, [n, n])
  call c_f_pointer(allocate_array(2 * modes * n, 8_i8), sines, [n, 2_i8, int(modes, i8)])
  call lap("allocate")

  call make_solution(input_seed())
  !$omp parallel do private(x)
  do y = 1, n
    do x = 1, n
      a(x, y) = value_at(0, x, y)
      b(x, y) = a(x, y)
    end do
  end do
  call lap("initialise")

  call run_passes(n, a, b)

  call read_back(c_loc(b), 8 * n * n)
  call lap("read_back")

  wrong = 0
  !$omp parallel do private(x) reduction(+: wrong)
  do y = 1, n
    do x = 1, n
      wrong = wrong + is_off(b(x, y), value_at(sweeps, x, y), rounding)
    end do
  end do
  do pass = 1, passes
    wrong = wrong + count_wrong_reductions(pass)
  end do
  call report_check(wrong, n * n + 2 * passes)

contains

  subroutine make_solution(seed)
    integer(i8), intent(in) :: seed
    real(dp), parameter :: roughness(2, modes) = &
      reshape([0.92_dp, 0.88_dp, 0.06_dp, 0.10_dp, 0.12_dp, 0.03_dp], [2, modes])
    integer, parameter :: least_waves(2, modes) = reshape([1, 1, 2, 1, 1, 2], [2, modes])
    real(dp) :: step, factor, share
    integer(i8) :: mode, axis, waves, i
    integer :: sweep

    step = acos(-1.0_dp) / (n - 1)
    do mode = 1, modes
      factor = 0
      do axis = 1, 2
        share = roughness(axis, mode) + 0.04_dp * (input_value(2 * (mode - 1) + axis, seed) - 1)
        waves = least_waves(axis, mode) + 2 * int(share * (n - 1) / 2, i8)
        do i = 1, n
          sines(i, axis, mode) = sin(step * mod(waves * (i - 1), 2 * (n - 1)))
        end do
        factor = factor + cos(step * waves) / 2
      end do
      do sweep = 0, sweeps
        heights(mode, sweep) = input_value(6 + mode, seed) / 2 * factor**sweep
      end do
    end do
  end subroutine make_solution

  pure real(dp) function modes_at(weights, x, y)
    real(dp), intent(in) :: weights(modes)
    integer(i8), intent(in) :: x, y
    modes_at = sum(weights * sines(y, 2, :) * sines(x, 1, :))
  end function modes_at

  pure real(dp) function value_at(sweep, x, y)
    integer, intent(in) :: sweep
    integer(i8), intent(in) :: x, y
    real(dp) :: right, down
    right = (1.0_dp / n) * (x - 1)
    down = (1.0_dp / n) * (y - 1)
    value_at = 4 + right + 2 * right * down + modes_at(heights(:, sweep), x, y)
  end function value_at

  ! Sweeps go back and forth between the grids, and an odd number of them ends in b.
  subroutine run_passes(n, a, b)
    integer(i8), intent(in) :: n
    real(dp), intent(inout) :: a(n, n), b(n, n)
    integer :: pass

#ifdef _OPENACC
    !$acc enter data copyin(a, b)
#else
    !$omp target enter data map(to: a, b)
#endif
    call lap("upload")
    do pass = 1, passes
      if (mod(pass, 2) == 1) then
        call run_pass(pass, a, b)
      else
        call run_pass(pass, b, a)
      end if
    end do
    call report_passes()
#ifdef _OPENACC
    !$acc exit data copyout(b)
#else
    !$omp target exit data map(from: b)
#endif
    call lap("download")
  end subroutine run_passes

  subroutine run_pass(pass, first, second)
    integer, intent(in) :: pass
    real(dp), intent(inout) :: first(n, n), second(n, n)
    largest(pass) = with_max(n, first, second)
    call lap_pass("max", 16 * (n - 2)**2)
    sums(pass) = with_sum(n, second, first)
    call lap_pass("sum", 16 * (n - 2)**2)
    call with_none(n, first, second)
    call lap_pass("none", 16 * (n - 2)**2)
  end subroutine run_pass

  pure integer(i8) function is_off(value, expected, bound)
    real(dp), intent(in) :: value, expected, bound
    is_off = merge(1_i8, differs(value, value, 0.0_dp), abs(value - expected) > bound)
  end function is_off

  pure real(dp) function largest_of_modes(weights) result(found)
    real(dp), intent(in) :: weights(modes)
    integer(i8) :: x, y
    found = 0
    do y = 2, n - 1
      if (sum(abs(weights * sines(y, 2, :))) <= found) cycle
      do x = 2, n - 1
        found = max(found, abs(modes_at(weights, x, y)))
      end do
    end do
  end function largest_of_modes

  pure real(dp) function sum_of_squared_modes(weights) result(total)
    real(dp), intent(in) :: weights(modes)
    integer :: one, other
    total = 0
    do one = 1, modes
      do other = 1, modes
        total = total + weights(one) * weights(other) &
                * dot_product(sines(2:n - 1, 1, one), sines(2:n - 1, 1, other)) &
                * dot_product(sines(2:n - 1, 2, one), sines(2:n - 1, 2, other))
      end do
    end do
    total = abs(total)
  end function sum_of_squared_modes

  integer(i8) function count_wrong_reductions(pass)
    integer, intent(in) :: pass
    real(dp) :: first(modes), second(modes), true_largest, true_sum, spread, sum_bound

    first = heights(:, 3 * pass - 2) - heights(:, 3 * pass - 3)
    second = heights(:, 3 * pass - 1) - heights(:, 3 * pass - 2)
    true_largest = largest_of_modes(first)
    true_sum = sum_of_squared_modes(second)
    spread = 2 * rounding * n
    sum_bound = spread * (2 * sqrt(true_sum) + spread) + 16 * n * epsilon(1.0_dp) * true_sum
    count_wrong_reductions = is_off(largest(pass), true_largest, 2 * rounding) &
                             + is_off(sums(pass), true_sum, sum_bound)
  end function count_wrong_reductions

#include "values.inc"

end program laplace
