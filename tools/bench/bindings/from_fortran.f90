!> The Fortran side of each benchmark, written as an application would write it.
module from_fortran
  use, intrinsic :: iso_c_binding, only: c_bool, c_f_pointer, c_int, c_ptr, c_size_t
  use, intrinsic :: iso_fortran_env, only: real64
  use gpushim
  implicit none (type, external)
  private
  public :: fortran_launches, fortran_copies

contains

  subroutine fortran_launches(kernel_handle, stream_handle, n, x_handle, y_handle, launches, batched) bind(C)
    type(c_ptr), value, intent(in) :: kernel_handle, stream_handle, x_handle, y_handle
    integer(c_int), value, intent(in) :: n, launches
    logical(c_bool), value, intent(in) :: batched
    type(gpushim_kernel) :: axpy
    type(gpushim_stream) :: stream
    type(gpushim_buffer) :: x, y
    integer :: i
    axpy%handle = kernel_handle
    stream%handle = stream_handle
    x%handle = x_handle
    y%handle = y_handle
    if (batched) call gpushim_batch_begin(stream)
    do i = 1, launches
      call gpushim_launch(axpy, gpushim_dim3(n / 256), gpushim_dim3(256), gpushim_args(n, 1.0_real64, x, y), &
        stream=stream)
    end do
    if (batched) call gpushim_batch_end(stream)
  end subroutine fortran_launches

  subroutine fortran_copies(handle, host, elements, upward, copies) bind(C)
    type(c_ptr), value, intent(in) :: handle, host
    integer(c_size_t), value, intent(in) :: elements
    logical(c_bool), value, intent(in) :: upward
    integer(c_int), value, intent(in) :: copies
    real(real64), pointer :: array(:, :, :)
    type(gpushim_buffer) :: x
    integer :: i
    x%handle = handle
    call c_f_pointer(host, array, [8_c_size_t, 4_c_size_t, elements / 32])
    do i = 1, copies
      if (upward) then
        call x%upload(array)
      else
        call x%download(array)
      end if
    end do
  end subroutine fortran_copies

end module from_fortran
