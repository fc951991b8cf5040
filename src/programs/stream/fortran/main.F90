! First touch: the host's threads write all three arrays.
program stream
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_f_procpointer, c_loc
  use harness
  implicit none
#include "usm.inc"

  abstract interface
    subroutine copy_kernel(n, a, c) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: a(n)
      real(dp), intent(inout) :: c(n)
    end subroutine copy_kernel

    subroutine scale_kernel(n, s, b, c) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: s, c(n)
      real(dp), intent(inout) :: b(n)
    end subroutine scale_kernel

    subroutine add_kernel(n, a, b, c) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: a(n), b(n)
      real(dp), intent(inout) :: c(n)
    end subroutine add_kernel

    subroutine triad_kernel(n, s, a, b, c) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: s, b(n), c(n)
      real(dp), intent(inout) :: a(n)
    end subroutine triad_kernel

    real(dp) function dot_kernel(n, a, b) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(in) :: a(n), b(n)
    end function dot_kernel
  end interface

  ! A pass multiplies a by 0.96, so a skipped kernel shows and nothing overflows.
  real(dp), parameter :: scalar = 0.4_dp

  real(dp), pointer, contiguous :: a(:), b(:), c(:)
  real(dp) :: dots(passes)
  integer(i8) :: n, seed, i

  call read_arguments()
  n = problem_size()
  seed = input_seed()
  call start_device()

  call c_f_pointer(allocate_array(n, 8_i8), a, [n])
  call c_f_pointer(allocate_array(n, 8_i8), b, [n])
  call c_f_pointer(allocate_array(n, 8_i8), c, [n])
  call lap("allocate")

  !$omp parallel do
  do i = 1, n
    a(i) = input_value(i, seed)
    b(i) = 0
    c(i) = 0
  end do
  call lap("initialise")

  call run_passes(n, a, b, c)

  call read_back(c_loc(a), 8 * n)
  call read_back(c_loc(b), 8 * n)
  call read_back(c_loc(c), 8 * n)
  call lap("read_back")

  call report_check(count_wrong(), 3 * n + passes)

contains

  subroutine run_passes(n, a, b, c)
    integer(i8), intent(in) :: n
    real(dp), intent(inout) :: a(n), b(n), c(n)
    procedure(copy_kernel), pointer :: copy
    procedure(scale_kernel), pointer :: scale
    procedure(add_kernel), pointer :: add
    procedure(triad_kernel), pointer :: triad
    procedure(dot_kernel), pointer :: dot
    integer :: pass

    call c_f_procpointer(variant_function("copy"), copy)
    call c_f_procpointer(variant_function("scale"), scale)
    call c_f_procpointer(variant_function("add"), add)
    call c_f_procpointer(variant_function("triad"), triad)
    call c_f_procpointer(variant_function("dot"), dot)

#ifdef _OPENACC
    !$acc data copy(a, b, c)
#else
    !$omp target data map(tofrom: a, b, c)
#endif
    call lap("upload")
    do pass = 1, passes
      call copy(n, a, c)
      call lap_pass("copy", 16 * n)
      call scale(n, scalar, b, c)
      call lap_pass("scale", 16 * n)
      call add(n, a, b, c)
      call lap_pass("add", 24 * n)
      call triad(n, scalar, a, b, c)
      call lap_pass("triad", 24 * n)
      dots(pass) = dot(n, a, b)
      call lap_pass("dot", 16 * n)
    end do
    call report_passes()
#ifdef _OPENACC
    !$acc end data
#else
    !$omp end target data
#endif
    call lap("download")
  end subroutine run_passes

  ! Summed in blocks, so that its own rounding stays far below the tolerance.
  real(dp) function input_sum_of_squares() result(total)
    real(dp) :: part
    integer(i8) :: first, j
    total = 0
    !$omp parallel do private(part, j) reduction(+: total)
    do first = 1, n, 4096
      part = 0
      do j = first, min(n, first + 4095)
        part = part + input_value(j, seed)**2
      end do
      total = total + part
    end do
  end function input_sum_of_squares

  ! Every kernel is linear, so each element is its input times a factor that follows the same steps.
  function count_wrong() result(wrong)
    real(dp), parameter :: tolerance = 8 * passes * epsilon(1.0_dp)
    real(dp) :: sum_tolerance, squares, a_factor, b_factor, c_factor, input
    integer(i8) :: wrong, j
    integer :: pass

    sum_tolerance = tolerance + 16 * sqrt(real(n, dp)) * epsilon(1.0_dp)
    squares = input_sum_of_squares()
    a_factor = 1
    wrong = 0
    do pass = 1, passes
      b_factor = scalar * a_factor
      c_factor = a_factor + b_factor
      a_factor = b_factor + scalar * c_factor
      wrong = wrong + differs(dots(pass), a_factor * b_factor * squares, sum_tolerance)
    end do
    !$omp parallel do private(input) reduction(+: wrong)
    do j = 1, n
      input = input_value(j, seed)
      wrong = wrong + differs(a(j), a_factor * input, tolerance) &
              + differs(b(j), b_factor * input, tolerance) &
              + differs(c(j), c_factor * input, tolerance)
    end do
  end function count_wrong

#include "values.inc"

end program stream
