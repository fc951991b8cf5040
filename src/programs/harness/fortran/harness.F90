! The harness for Fortran programs: c/harness.h's functions, and a device check of Fortran's own.
module harness
  use, intrinsic :: iso_c_binding, only: c_char, c_funptr, c_int, c_null_char, c_ptr
  use, intrinsic :: iso_c_binding, only: sp => c_float, dp => c_double, i8 => c_int64_t
  use omp_lib, only: omp_get_num_devices, omp_is_initial_device
  implicit none
#include "usm.inc"
  private
  public :: sp, dp, i8, passes
  public :: read_arguments, problem_size, input_seed, variant_function
  public :: start_device, allocate_array, read_back, lap, lap_pass, report_passes, report_check
  public :: refuse

  integer, parameter :: passes = 11

  interface
    subroutine set_arguments(variant, size, seed) bind(C)
      import :: c_char
      character(kind=c_char), intent(in) :: variant(*), size(*), seed(*)
    end subroutine set_arguments

    integer(i8) function problem_size() bind(C)
      import :: i8
    end function problem_size

    integer(i8) function input_seed() bind(C)
      import :: i8
    end function input_seed

    type(c_funptr) function c_variant_function(name) bind(C, name="variant_function")
      import :: c_char, c_funptr
      character(kind=c_char), intent(in) :: name(*)
    end function c_variant_function

    subroutine c_lap(phase) bind(C, name="lap")
      import :: c_char
      character(kind=c_char), intent(in) :: phase(*)
    end subroutine c_lap

    subroutine c_lap_pass(kernel, bytes) bind(C, name="lap_pass")
      import :: c_char, i8
      character(kind=c_char), intent(in) :: kernel(*)
      integer(i8), value :: bytes
    end subroutine c_lap_pass

    subroutine report_passes() bind(C)
    end subroutine report_passes

    subroutine report_device(on_device) bind(C)
      import :: c_int
      integer(c_int), value :: on_device
    end subroutine report_device

    subroutine report_check(wrong, checked) bind(C)
      import :: i8
      integer(i8), value :: wrong, checked
    end subroutine report_check

    subroutine c_refuse(reason) bind(C, name="refuse")
      import :: c_char
      character(kind=c_char), intent(in) :: reason(*)
    end subroutine c_refuse

    subroutine read_back(array, bytes) bind(C)
      import :: c_ptr, i8
      type(c_ptr), value :: array
      integer(i8), value :: bytes
    end subroutine read_back

    type(c_ptr) function allocate_array(count, item_bytes) bind(C)
      import :: c_ptr, i8
      integer(i8), value :: count, item_bytes
    end function allocate_array
  end interface

contains

  subroutine read_arguments()
    character(len=128) :: words(3)
    integer :: i
    if (command_argument_count() /= 3) error stop "expected three arguments: VARIANT SIZE SEED"
    do i = 1, 3
      call get_command_argument(i, words(i))
      words(i) = trim(words(i)) // c_null_char
    end do
    call set_arguments(words(1), words(2), words(3))
  end subroutine read_arguments

  type(c_funptr) function variant_function(name)
    character(len=*), intent(in) :: name
    variant_function = c_variant_function(name // c_null_char)
  end function variant_function

  subroutine lap(phase)
    character(len=*), intent(in) :: phase
    call c_lap(phase // c_null_char)
  end subroutine lap

  subroutine lap_pass(kernel, bytes)
    character(len=*), intent(in) :: kernel
    integer(i8), intent(in) :: bytes
    call c_lap_pass(kernel // c_null_char, bytes)
  end subroutine lap_pass

  subroutine refuse(reason)
    character(len=*), intent(in) :: reason
    call c_refuse(reason // c_null_char)
  end subroutine refuse

  ! As in c/device.c, the flag is never copied: only a region on the host can raise the host's flag.
  subroutine start_device()
    logical :: on_host(1)
    integer :: devices
    on_host = .false.
    !$omp target map(alloc: on_host)
    on_host(1) = omp_is_initial_device()
    !$omp end target
    call lap("startup")
    devices = omp_get_num_devices()
    call report_device(merge(1_c_int, 0_c_int, .not. on_host(1) .and. devices > 0))
  end subroutine start_device

end module harness
