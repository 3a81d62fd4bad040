program scale
  use gpushim
  implicit none
  type(gpushim_module) :: kernels
  type(gpushim_kernel) :: kernel
  type(gpushim_buffer) :: x
  real(8) :: field(40, 25) = 1

  call gpushim_module_compile('__global__ void scale(int n, double a, double* x) {' // &
    ' int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] *= a; }', kernels)
  call gpushim_module_get_kernel(kernels, 'scale', kernel)
  call x%allocate(mold=field)
  call x%upload(field)
  call gpushim_launch(kernel, gpushim_dim3(4), gpushim_dim3(256), gpushim_args(size(field), 2d0, x))
  call x%download(field)
  call x%free()
  if (any(abs(field - 2) > 0)) error stop 'the field was not doubled'
end program
