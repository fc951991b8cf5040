program probe
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_f_procpointer
  use harness
  implicit none
#include "usm.inc"

  abstract interface
    subroutine kernel(n, a) bind(C)
      import :: dp, i8
      integer(i8), intent(in) :: n
      real(dp), intent(inout) :: a(n)
    end subroutine kernel
  end interface

  procedure(kernel), pointer :: run
  real(dp), pointer, contiguous :: a(:)
  integer(i8) :: n, seed, i

  call read_arguments()
  call c_f_procpointer(variant_function("run"), run)
  n = problem_size()
  seed = input_seed()
  call start_device()
  call c_f_pointer(allocate_array(n, 8_i8), a, [n])
  a = [(input_value(i, seed), i=1, n)]
  call lap("initialise")
  call run(n, a)
  call lap("kernel")
  call report_check(sum([(differs(a(i), 2 * input_value(i, seed), 0.0_dp), i=1, n)]), n)

contains

#include "values.inc"

end program probe
