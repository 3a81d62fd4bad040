!> What the other modules share: statuses, C strings, and sizes of any integer kind. `use gpushim` shows none of it.
!>
!> No function here has a deferred length, since gfortran keeps such a length in a variable that all threads share.
module gpushim_support
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_intptr_t, c_null_char, c_null_ptr, c_ptr, c_size_t
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64
  use gpushim_c
  implicit none (type, external)
  private
  public :: finish, finish_with_text, failure, c_string, from_c, decimal
  public :: read_size, read_sizes, times, as_integer, shifted

  interface
    pure function strlen(text) result(length) bind(C, name="strlen")
      import
      implicit none (type, external)
      type(c_ptr), value, intent(in) :: text
      integer(c_size_t) :: length
    end function strlen
  end interface

contains

  !> Ends a public routine as `allocate` ends: with `stat` it reports, and without it a failure stops the program.
  subroutine finish(status, stat, errmsg)
    integer(int32), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = status
    if (status /= GPUSHIM_OK) call report(status, present(stat), errmsg)
  end subroutine finish

  subroutine report(status, handled, errmsg)
    integer(int32), intent(in) :: status
    logical, intent(in) :: handled
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: message, name
    call from_c(c_gpushim_last_error(), message)
    if (present(errmsg)) errmsg = message
    if (handled) return
    call from_c(c_gpushim_status_name(status), name)
    message = message // " [" // name // "]"
    error stop message
  end subroutine report

  !> Makes a mistake that only Fortran can see this thread's last error, and gives its status back.
  integer(int32) function failure(status, routine, cause)
    integer(int32), intent(in) :: status
    character(*), intent(in) :: routine, cause
    failure = c_gpushim_error_set(status, c_string(routine // ": " // cause))
  end function failure

  pure function c_string(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_string
    c_string(:len(c_string) - 1) = text
    c_string(len(c_string):) = c_null_char
  end function c_string

  !> NULL gives an empty string.
  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    if (as_integer(address) == 0) then
      text = ""
    else
      call copy_letters(strlen(address))
    end if
  contains
    subroutine copy_letters(length)
      integer(c_size_t), intent(in) :: length
      character(length, c_char), pointer :: letters
      call c_f_pointer(address, letters)
      text = letters
    end subroutine copy_letters
  end subroutine from_c

  !> Ends a routine whose result is a C string. A call that failed may not have set the address.
  subroutine finish_with_text(status, address, text, stat, errmsg)
    integer(int32), intent(in) :: status
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(status, stat, errmsg)
    call from_c(merge(address, c_null_ptr, status == GPUSHIM_OK), text)
  end subroutine finish_with_text

  pure integer function width(number)
    integer(int64), intent(in) :: number
    integer(int64) :: rest
    width = merge(2, 1, number < 0)
    rest = number / 10
    do while (rest /= 0)
      width = width + 1
      rest = rest / 10
    end do
  end function width

  !> Without a `write`, which is not allowed while the caller's own `print` is under way.
  pure function decimal(number)
    integer(int64), intent(in) :: number
    character(width(number)) :: decimal
    integer(int64) :: rest
    integer :: i
    rest = number
    do i = len(decimal), 1, -1
      decimal(i:i) = achar(iachar("0") + abs(mod(rest, 10_int64)))
      rest = rest / 10
    end do
    if (number < 0) decimal(1:1) = "-"
  end function decimal

  !> Reads an integer argument of any kind. If it is absent, `number` keeps its default. An earlier failure is kept.
  subroutine read_size(argument, number, status, routine, name)
    class(*), intent(in), optional :: argument
    integer(int64), intent(inout) :: number
    integer(int32), intent(inout) :: status
    character(*), intent(in) :: routine, name
    if (.not. present(argument) .or. status /= GPUSHIM_OK) return
    select type (argument)
    type is (integer(int32))
      number = argument
    type is (integer(int64))
      number = argument
    type is (integer(int16))
      number = argument
    type is (integer(int8))
      number = argument
    class default
      status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "the argument '" // name // "' is not an integer")
    end select
  end subroutine read_size

  !> The same for a shape or for bounds, which must have one value for each of `numbers`.
  subroutine read_sizes(argument, numbers, status, routine, name)
    class(*), intent(in), optional :: argument(:)
    integer(int64), intent(inout) :: numbers(:)
    integer(int32), intent(inout) :: status
    character(*), intent(in) :: routine, name
    if (.not. present(argument) .or. status /= GPUSHIM_OK) return
    if (size(argument) /= size(numbers)) then
      status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "the argument '" // name // "' has size " // &
        decimal(size(argument, kind=int64)) // ", and the rank is " // decimal(size(numbers, kind=int64)))
      return
    end if
    select type (argument)
    type is (integer(int32))
      numbers = argument
    type is (integer(int64))
      numbers = argument
    class default
      status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "the argument '" // name // "' is not of integers")
    end select
  end subroutine read_sizes

  !> A count times a size. It does not wrap round but stays at the end of the range, where the library refuses it.
  pure integer(int64) function times(count, bytes)
    integer(int64), intent(in) :: count, bytes
    ! Small factors, as nearly all are, need no division.
    if (max(abs(count), abs(bytes)) <= huge(0_int32) .or. bytes == 0) then
      times = count * bytes
    else if (abs(count) <= huge(count) / abs(bytes)) then
      times = count * bytes
    else
      times = merge(huge(count), -huge(count), count > 0 .eqv. bytes > 0)
    end if
  end function times

  pure integer(c_intptr_t) function as_integer(address)
    type(c_ptr), intent(in) :: address
    as_integer = transfer(address, as_integer)
  end function as_integer

  pure type(c_ptr) function shifted(address, bytes)
    type(c_ptr), intent(in) :: address
    integer(int64), intent(in) :: bytes
    shifted = transfer(as_integer(address) + bytes, c_null_ptr)
  end function shifted

end module gpushim_support
