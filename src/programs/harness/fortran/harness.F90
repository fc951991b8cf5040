! The harness for Fortran programs: c/harness.h's functions, and a device check of Fortran's own.
module harness
  use, intrinsic :: iso_c_binding, only: c_char, c_funptr, c_int, c_null_char, c_ptr
  use, intrinsic :: iso_c_binding, only: sp => c_float, dp => c_double, i8 => c_int64_t
#ifdef _OPENACC
  use openacc, only: acc_device_host, acc_get_device_type, acc_on_device
#else
  use omp_lib, only: omp_get_num_devices, omp_is_initial_device
#endif
  implicit none
#include "usm.inc"
  private
  public :: sp, dp, i8, passes
  public :: read_arguments, problem_size, input_seed, variant_function
  public :: start_device, allocate_array, read_back, lap, lap_pass, report_passes, report_check
  public :: refuse, parameter_value, lap_work, report_value, expect_copies, candidate_number
  public :: arrays_are_device_copies

  integer, parameter :: passes = 11

  interface
    subroutine set_arguments(variant, size, seed) bind(C)
      import :: c_char
      character(kind=c_char), intent(in) :: variant(*), size(*), seed(*)
    end subroutine set_arguments

    subroutine add_parameter(assignment) bind(C)
      import :: c_char
      character(kind=c_char), intent(in) :: assignment(*)
    end subroutine add_parameter

    integer(i8) function c_parameter(name) bind(C, name="parameter")
      import :: c_char, i8
      character(kind=c_char), intent(in) :: name(*)
    end function c_parameter

    integer(c_int) function candidate_number(count) bind(C)
      import :: c_int
      integer(c_int), value :: count
    end function candidate_number

    integer(c_int) function arrays_are_device_copies() bind(C)
      import :: c_int
    end function arrays_are_device_copies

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

    subroutine c_lap_work(kernel, bytes, flops) bind(C, name="lap_work")
      import :: c_char, i8
      character(kind=c_char), intent(in) :: kernel(*)
      integer(i8), value :: bytes, flops
    end subroutine c_lap_work

    subroutine c_report_value(name, value, unit) bind(C, name="report_value")
      import :: c_char, dp
      character(kind=c_char), intent(in) :: name(*), unit(*)
      real(dp), value :: value
    end subroutine c_report_value

    subroutine expect_copies(uploads, downloads, array_bytes) bind(C)
      import :: i8
      integer(i8), value :: uploads, downloads, array_bytes
    end subroutine expect_copies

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
    character(len=128), allocatable :: words(:)
    integer :: i
    allocate (words(command_argument_count()))
    if (size(words) < 3) error stop "expected the arguments: VARIANT SIZE SEED [NAME=VALUE ...]"
    do i = 1, size(words)
      call get_command_argument(i, words(i))
      words(i) = trim(words(i)) // c_null_char
      if (i > 3) call add_parameter(words(i))
    end do
    call set_arguments(words(1), words(2), words(3))
  end subroutine read_arguments

  integer(i8) function parameter_value(name)
    character(len=*), intent(in) :: name
    parameter_value = c_parameter(name // c_null_char)
  end function parameter_value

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
    call lap_work(kernel, bytes, 0_i8)
  end subroutine lap_pass

  subroutine lap_work(kernel, bytes, flops)
    character(len=*), intent(in) :: kernel
    integer(i8), intent(in) :: bytes, flops
    call c_lap_work(kernel // c_null_char, bytes, flops)
  end subroutine lap_work

  subroutine report_value(name, value, unit)
    character(len=*), intent(in) :: name, unit
    real(dp), intent(in) :: value
    call c_report_value(name // c_null_char, value, unit // c_null_char)
  end subroutine report_value

  subroutine refuse(reason)
    character(len=*), intent(in) :: reason
    call c_refuse(reason // c_null_char)
  end subroutine refuse

  ! As in c/device.c, the flag is never copied: only a region on the host can raise the host's flag.
  subroutine start_device()
    logical :: on_host(1), has_device
    on_host = .false.
#ifdef _OPENACC
    !$acc parallel num_gangs(1) create(on_host)
    on_host(1) = acc_on_device(acc_device_host)
    !$acc end parallel
    has_device = acc_get_device_type() /= acc_device_host
#else
    !$omp target map(alloc: on_host)
    on_host(1) = omp_is_initial_device()
    !$omp end target
    has_device = omp_get_num_devices() > 0
#endif
    call lap("startup")
    call report_device(merge(1_c_int, 0_c_int, .not. on_host(1) .and. has_device))
  end subroutine start_device

end module harness
