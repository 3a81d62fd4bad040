!> What the rows work on, as in calls.hpp.
module fixture
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr, c_size_t
  use, intrinsic :: iso_fortran_env, only: int64
  use gpushim, only: gpushim_buffer, gpushim_stream
  implicit none (type, external)
  private
  public :: objects, c, stream, x, y, same, text_at

  type, bind(C) :: objects
    integer(c_size_t) :: count, width
    type(c_ptr) :: host, pinned, managed, x_address, y_address
    type(c_ptr) :: x, y, stream, first, last, module, axpy, mixed, pool, field
    type(c_ptr) :: native_context, native_stream, native_first, native_last, native_axpy, native_mixed
    type(c_ptr) :: source, source_path, image, image_path
    integer(c_size_t) :: source_bytes, source_path_bytes, image_bytes, image_path_bytes
  end type objects

  type(objects) :: c
  type(gpushim_stream) :: stream
  type(gpushim_buffer) :: x, y

contains

  function text_at(address, length) result(text)
    type(c_ptr), intent(in) :: address
    integer(int64), intent(in) :: length
    character(:), pointer :: text
    character(length), pointer :: fixed
    call c_f_pointer(address, fixed)
    text => fixed
  end function text_at

  pure integer(int64) function same(a, b)
    type(c_ptr), intent(in) :: a, b
    same = merge(1, 0, transfer(a, 0_int64) == transfer(b, 0_int64))
  end function same

end module fixture
