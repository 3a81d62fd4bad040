!> Runs a row from Fortran, by its name.
module from_fortran
  use, intrinsic :: iso_c_binding, only: c_bool, c_int, c_int64_t, c_ptr, c_size_t
  use code_rows, only: code_row
  use device_rows, only: device_row
  use fixture
  use memory_rows, only: memory_row
  implicit none (type, external)
  private
  public :: repeat_in_fortran

contains

  logical(c_bool) function repeat_in_fortran(name, length, given, times, answer) result(found) bind(C)
    type(c_ptr), value, intent(in) :: name
    integer(c_size_t), value, intent(in) :: length
    type(objects), intent(in) :: given
    integer(c_int), value, intent(in) :: times
    integer(c_int64_t), intent(inout) :: answer
    c = given
    stream%handle = c%stream
    x%handle = c%x
    y%handle = c%y
    found = code_row(text_at(name, length), times, answer)
    if (.not. found) found = device_row(text_at(name, length), times, answer)
    if (.not. found) found = memory_row(text_at(name, length), times, answer)
  end function repeat_in_fortran

end module from_fortran
