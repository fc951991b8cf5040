! First touch: one host thread writes a, and the host never touches b.
program setget
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_f_procpointer, c_loc
  use harness
  implicit none
#include "usm.inc"
#include "rounds.inc"

  abstract interface
    subroutine set_kernel_get(n, reuse, a, b) bind(C)
      import :: sp, i8
      integer(i8), intent(in) :: n, reuse
      real(sp), intent(inout) :: a(n), b(n)
    end subroutine set_kernel_get
  end interface

  procedure(set_kernel_get), pointer :: run
  real(sp), pointer, contiguous :: a(:), b(:)
  integer(i8) :: n, reuse, seed, i, wrong

  call read_arguments()
  call c_f_procpointer(variant_function("run"), run)
  n = problem_size()
  seed = input_seed()
  reuse = parameter_value("reuse")
  call start_device()
  if (reuse > 16384) call refuse("the answer is exact for a reuse of at most 16384")

  call c_f_pointer(allocate_array(n, 4_i8), a, [n])
  call c_f_pointer(allocate_array(n, 4_i8), b, [n])
  call lap("allocate")

  do i = 1, n
    a(i) = real(input_value(i, seed), sp)
  end do
  call lap("initialise")

  call run(n, reuse, a, b)

  call read_back(c_loc(a), 4 * n)
  call lap("read_back")

  wrong = 0
  !$omp parallel do reduction(+: wrong)
  do i = 1, n
    wrong = wrong + differs(real(a(i), dp), 2 * input_value(i, seed) + (reuse - 1) * step, 0.0_dp)
  end do
  call report_check(wrong, n)

contains

#include "values.inc"

end program setget
