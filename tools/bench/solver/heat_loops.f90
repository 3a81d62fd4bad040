!> examples/heat on one rank, as plain loops with OpenMP. Usage: heat-loops POINTS_PER_EDGE STEPS
program heat_loops
  use, intrinsic :: iso_fortran_env, only: real64
  use omp_lib, only: omp_get_wtime
  implicit none (type, external)

  real(real64), parameter :: r = 0.125_real64, pi = acos(-1.0_real64)
  real(real64), allocatable :: u(:, :, :), next(:, :, :), spare(:, :, :)
  real(real64) :: h, seconds, error
  character(40) :: text
  integer :: n, steps, k, done

  call get_command_argument(1, text)
  read (text, *) n
  call get_command_argument(2, text)
  read (text, *) steps
  h = 1.0_real64 / (n + 1)
  allocate (u(0:n + 1, 0:n + 1, 0:n + 1), next(0:n + 1, 0:n + 1, 0:n + 1))
  ! Each thread first touches the planes that it will work on.
  !$omp parallel do
  do k = 0, n + 1
    u(:, :, k) = 0
    next(:, :, k) = 0
    if (k >= 1 .and. k <= n) u(1:n, 1:n, k) = solution(k, 0.0_real64)
  end do

  seconds = omp_get_wtime()
  do done = 1, steps
    call step(n, u, next)
    call move_alloc(u, spare)
    call move_alloc(next, u)
    call move_alloc(spare, next)
  end do
  seconds = omp_get_wtime() - seconds

  error = 0
  do k = 1, n
    error = max(error, maxval(abs(u(1:n, 1:n, k) - solution(k, steps * r * h**2))))
  end do
  print "(a, es12.5, a, es10.3)", "error", error, "  seconds", seconds

contains

  subroutine step(m, c, new)
    integer, intent(in) :: m
    real(real64), intent(in) :: c(0:m + 1, 0:m + 1, 0:m + 1)
    real(real64), intent(inout) :: new(0:m + 1, 0:m + 1, 0:m + 1)
    integer :: i, j, l
    !$omp parallel do
    do l = 1, m
      do j = 1, m
        !$omp simd
        do i = 1, m
          new(i, j, l) = c(i, j, l) + r * ((c(i - 1, j, l) + c(i + 1, j, l)) + (c(i, j - 1, l) + c(i, j + 1, l)) + &
            (c(i, j, l - 1) + c(i, j, l + 1)) - 6 * c(i, j, l))
        end do
      end do
    end do
  end subroutine step

  pure function solution(plane, time)
    integer, intent(in) :: plane
    real(real64), intent(in) :: time
    real(real64) :: solution(n, n), x(n), row(n)
    integer :: i
    x = [(pi * h * i, i = 1, n)]
    row = exp(-3 * pi**2 * time) * sin(x) * sin(x(plane)) + exp(-14 * pi**2 * time) * sin(2 * x) * sin(3 * x(plane))
    do i = 1, n
      solution(:, i) = sin(x(i)) * row
    end do
  end function solution

end program heat_loops
