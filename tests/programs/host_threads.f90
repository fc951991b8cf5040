! Each host thread launches kernels of its own, which must not take the host's team for theirs.
program host_threads
  use omp_lib, only: omp_get_num_threads
  implicit none
  integer :: part, totals(3), teams(3)

  !$omp parallel do num_threads(3)
  do part = 1, 3
    call launch(part, totals(part), teams(part))
  end do
  print *, totals, teams

contains

  subroutine launch(part, total, team)
    integer, intent(in) :: part
    integer, intent(out) :: total, team
    integer :: i

    total = 0
    !$omp target parallel do schedule(dynamic) reduction(+: total) map(tofrom: total)
    do i = 1, 100
      total = total + part
    end do
    !$omp target map(from: team)
    team = omp_get_num_threads()
    !$omp end target
  end subroutine launch

end program host_threads
