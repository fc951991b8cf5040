! Each array has a size of its own, by which the tests know it. `tiny` is as large as Flang's
! descriptor of it, and `nine_dv` as ifx's.
program solver
  use grids
  implicit none
  type(grid) :: g, levels(2)
  type(model) :: m
  real(8), allocatable :: heat(:), rate_dv(:)
  real(8), pointer :: view(:)
  real(8), allocatable :: tiny(:)
  real(8) :: total, nine_dv(9)
  integer :: i, step

  allocate(g%u(n), g%v(n, 2), m%fine%u(3 * n), m%coarse%u(4 * n), levels(2)%u(5 * n), source=1d0)
  allocate(heat(7 * n), rate_dv(8 * n), Raw_Data(9 * n), view(20 * n), tiny(6), source=1d0)
  fixed_data = 1
  nine_dv = 1
  total = 0

  do step = 1, 3
    call relax(g)
    call double(heat)
  end do

  do step = 1, 2
    !$omp target teams distribute parallel do map(tofrom: m%fine%u) map(to: m%coarse%u)
    do i = 1, 3 * n
      m%fine%u(i) = m%fine%u(i) + m%coarse%u(i)
    end do
    !$omp target teams distribute parallel do map(tofrom: levels(2)%u)
    do i = 1, 5 * n
      levels(2)%u(i) = 2 * levels(2)%u(i)
    end do
    !$omp target teams distribute parallel do map(tofrom: view(n + 1:11 * n))
    do i = n + 1, 11 * n
      view(i) = 2 * view(i)
    end do
  end do

  !$omp target enter data map(to: Raw_Data, rate_dv)
  do step = 1, 6
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, 8 * n
      total = total + Raw_Data(i) * rate_dv(i)
    end do
  end do
  !$omp target update from(Raw_Data)
  !$omp target exit data map(delete: Raw_Data, rate_dv)
  call finish()
  print *, sum(g%u), sum(heat), sum(m%fine%u), sum(levels(2)%u), sum(view), total, sum(tiny)

contains

  subroutine finish()
    integer :: k
    !$omp target teams distribute parallel do map(tofrom: tiny) map(to: fixed_data, nine_dv)
    do k = 1, 6
      tiny(k) = tiny(k) + fixed_data(k) + nine_dv(k)
    end do
  end subroutine finish

end program solver
