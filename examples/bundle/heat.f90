! One executable for every node: its kernel is linked in as a bundle, so it needs no compiler where it runs.
program heat
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use gpushim, only: gpushim_args, gpushim_buffer, gpushim_dim3, gpushim_gpu_available, gpushim_kernel, &
                     gpushim_launch, gpushim_module, gpushim_module_get_kernel, gpushim_module_load
  use heat_bundle, only: heat_bundle_bytes
  implicit none (type, external)
  integer, parameter :: n = 250, steps = 200
  type(gpushim_dim3), parameter :: grid = gpushim_dim3(8, 32), tile = gpushim_dim3(32, 8)
  type(gpushim_module) :: kernels
  type(gpushim_kernel) :: relax
  type(gpushim_buffer) :: even, odd
  real(real64), allocatable :: plate(:, :), expected(:, :)
  integer :: i, j, step

  plate = reshape([((1d0 / (1 + mod(7 * i + 13 * j, 97)), i = 1, n), j = 1, n)], [n, n])
  allocate (expected(0:n + 1, 0:n + 1), source=0d0)
  expected(1:n, 1:n) = plate

  call gpushim_module_load(heat_bundle_bytes(), kernels)
  call gpushim_module_get_kernel(kernels, "relax", relax)
  call even%allocate(mold=plate)
  call odd%allocate(mold=plate)
  call even%upload(plate)
  do step = 1, steps, 2
    call gpushim_launch(relax, grid, tile, gpushim_args(n, even, odd))
    call gpushim_launch(relax, grid, tile, gpushim_args(n, odd, even))
  end do
  call even%download(plate)
  call even%free()
  call odd%free()

  do step = 1, steps
    expected(1:n, 1:n) = ((expected(:n - 1, 1:n) + expected(2:, 1:n)) + (expected(1:n, :n - 1) + expected(1:n, 2:))) / 4
  end do
  if (any(abs(plate - expected(1:n, 1:n)) > 0)) error stop "the kernel and Fortran disagree"
  print "(a, es22.16, a, z16.16)", "heat ", sum(plate), ", bits ", iparity(transfer(plate, [0_int64]))
  print "(2a)", "ran on the ", merge("GPU", "CPU", gpushim_gpu_available())
end program heat
