! b is allocated on the device and has no host copy. It reaches the loops as a dummy argument, the
! one form that is_device_ptr accepts. Flang wants OpenMP 5.1's clause, which nvfortran lacks.
#ifdef __flang__
#define ON_DEVICE has_device_addr
#else
#define ON_DEVICE is_device_ptr
#endif

module device_alloc
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_ptr, c_size_t
  use omp_lib, only: omp_get_default_device, omp_target_alloc, omp_target_free
  use harness, only: sp, i8, lap, refuse
  implicit none
#include "usm.inc"
#include "rounds.inc"
  private
  public :: device_alloc_run

contains

  subroutine set_kernel_get(n, reuse, a, b)
    integer(i8), intent(in) :: n, reuse
    real(sp), intent(inout) :: a(n), b(n)
    integer(i8) :: i, round

    !$omp target teams distribute parallel do map(to: a) ON_DEVICE(b)
    do i = 1, n
      b(i) = a(i)
    end do
    call lap("set")

    do round = 1, reuse
      !$omp target teams distribute parallel do ON_DEVICE(b)
      do i = 1, n
        b(i) = merge(2 * b(i), b(i) + step, round == 1)
      end do
    end do
    call lap("kernel")

    !$omp target teams distribute parallel do map(from: a) ON_DEVICE(b)
    do i = 1, n
      a(i) = b(i)
    end do
    call lap("get")
  end subroutine set_kernel_get

  subroutine device_alloc_run(n, reuse, a, unused_host_b) bind(C)
    use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_ptr, c_size_t
    integer(i8), intent(in) :: n, reuse
    real(sp), intent(inout) :: a(n), unused_host_b(n)
    real(sp), pointer, contiguous :: b(:)
    type(c_ptr) :: storage

    storage = omp_target_alloc(int(4 * n, c_size_t), omp_get_default_device())
    if (.not. c_associated(storage)) call refuse("the device has no room for b")
    call c_f_pointer(storage, b, [n])
    call lap("device_allocate")

    call set_kernel_get(n, reuse, a, b)

    call omp_target_free(storage, omp_get_default_device())
    call lap("device_free")
  end subroutine device_alloc_run

end module device_alloc
