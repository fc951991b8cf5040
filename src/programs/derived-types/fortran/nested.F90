! Arrays that are already present are not copied by a kernel's implicit map, in either direction.
! First touch: one host thread writes all three arrays.
module nested_case
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
  use harness
  implicit none
#include "usm.inc"
  private
  public :: nested_run

  type :: field
    real(dp), pointer, contiguous :: values(:) => null()
  end type field

  type :: flow
    type(field) :: left, right, mean
  end type flow

  ! No mean of two inputs is this.
  real(dp), parameter :: old = -1

contains

  subroutine nested_run(n, seed) bind(C)
    integer(i8), intent(in) :: n, seed
    type(flow) :: state
    integer(i8) :: i, wrong

    call expect_copies(5_i8, 1_i8, 8 * n)
    call c_f_pointer(allocate_array(n, 8_i8), state%left%values, [n])
    call c_f_pointer(allocate_array(n, 8_i8), state%right%values, [n])
    call c_f_pointer(allocate_array(n, 8_i8), state%mean%values, [n])
    call lap("allocate")

    state%left%values = old
    state%right%values = old
    state%mean%values = old
    call lap("initialise")

    !$omp target data map(to: state%left%values, state%right%values, state%mean%values)
    call lap("upload")
    do i = 1, n
      state%left%values(i) = input_value(i, seed)
      state%right%values(i) = 3 * input_value(n + i, seed)
    end do
    call lap("host_step")
    call average(n, state)
    !$omp end target data
    call lap("unmap")

    call read_back(c_loc(state%mean%values), 8 * n)
    call lap("read_back")

    wrong = 0
    do i = 1, n
      wrong = wrong + differs(2 * state%mean%values(i), &
                              input_value(i, seed) + 3 * input_value(n + i, seed), 0.0_dp)
    end do
    call report_check(wrong, n)
  end subroutine nested_run

  subroutine average(n, state)
    integer(i8), intent(in) :: n
    type(flow), intent(inout) :: state
    real(dp), pointer, contiguous :: left(:), right(:), mean(:)
    integer(i8) :: i
    logical :: has_two_copies

    has_two_copies = arrays_are_device_copies() == 0
    left => state%left%values
    right => state%right%values
    mean => state%mean%values

    !$omp target update to(left, right) if(has_two_copies)
    call lap("update_to")

    ! Implicitly tofrom, but only the three pointers' descriptors move.
    !$omp target teams distribute parallel do
    do i = 1, n
      mean(i) = (left(i) + right(i)) / 2
    end do
    call lap("kernel")

    call report_value("stale_before_update", count(mean == old, kind=i8) / real(n, dp), "fraction")
    call lap("count_stale")

    !$omp target update from(mean) if(has_two_copies)
    call lap("update_from")
  end subroutine average

#include "values.inc"

end module nested_case
