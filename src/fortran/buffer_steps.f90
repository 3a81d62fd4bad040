!> What a buffer's routines do that is the same for every element type. `use gpushim` shows none of it.
module gpushim_buffer_steps
  use, intrinsic :: iso_c_binding, only: c_associated, c_null_ptr, c_ptr, c_sizeof
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use gpushim_c
  use gpushim_sections
  use gpushim_streams, only: gpushim_stream, handle_of
  use gpushim_support, only: as_integer, decimal, failure, read_size, shifted, times
  implicit none (type, external)
  private
  public :: is_live, usable, open_handle, close_if_failed, read_length, read_range, read_bounds
  public :: match_kind, move, map_array, update, fill_range, locate

  logical, parameter, public :: up = .true., down = .false.

  !> The program's array that a buffer stands for.
  type, public :: mapping
    type(c_ptr) :: first = c_null_ptr
    integer(int64) :: bytes = -1
  end type mapping

contains

  !> False for a buffer that never had a handle, and for one that another name has freed.
  logical function is_live(handle)
    type(c_ptr), intent(in) :: handle
    integer(int32) :: answer
    is_live = c_associated(handle)
    if (is_live) is_live = c_gpushim_buffer_allocated(handle, answer) /= GPUSHIM_ERROR_INVALID_HANDLE
  end function is_live

  integer(int32) function usable(handle, routine) result(status)
    type(c_ptr), intent(in) :: handle
    character(*), intent(in) :: routine
    status = GPUSHIM_OK
    if (c_associated(handle)) return
    status = failure(GPUSHIM_ERROR_INVALID_STATE, routine, "the buffer is not allocated")
  end function usable

  subroutine open_handle(handle, mapped, created, status)
    type(c_ptr), intent(inout) :: handle
    type(mapping), intent(inout) :: mapped
    logical, intent(out) :: created
    integer(int32), intent(inout) :: status
    created = status == GPUSHIM_OK
    if (created) created = .not. is_live(handle)
    if (.not. created) return
    mapped = mapping()
    status = c_gpushim_buffer_create(handle)
  end subroutine open_handle

  !> Nobody frees a buffer that they failed to allocate, so it keeps no handle.
  subroutine close_if_failed(handle, created, status)
    type(c_ptr), intent(inout) :: handle
    logical, intent(in) :: created
    integer(int32), intent(in) :: status
    if (status == GPUSHIM_OK .or. .not. created) return
    if (c_gpushim_buffer_destroy(handle, c_null_ptr) == GPUSHIM_OK) handle = c_null_ptr
  end subroutine close_if_failed

  subroutine read_length(bytes, mold, count, length, status, routine)
    class(*), intent(in), optional :: bytes, mold(..), count
    integer(int64), intent(out) :: length
    integer(int32), intent(out) :: status
    character(*), intent(in) :: routine
    status = GPUSHIM_OK
    length = 0
    if ((present(bytes) .eqv. present(mold)) .or. (present(bytes) .and. present(count))) then
      status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "give either bytes, or mold, or mold and count")
    else if (present(bytes)) then
      call read_size(bytes, length, status, routine, "bytes")
    else
      length = size(mold, kind=int64)
      call read_size(count, length, status, routine, "count")
      length = times(length, storage_size(mold, int64) / 8)
    end if
  end subroutine read_length

  !> An offset and a size in bytes, which default to the whole buffer.
  subroutine read_range(handle, offset, bytes, start, length, status, routine)
    type(c_ptr), intent(in) :: handle
    class(*), intent(in), optional :: offset, bytes
    integer(int64), intent(out) :: start, length
    integer(int32), intent(out) :: status
    character(*), intent(in) :: routine
    start = 0
    length = 0
    status = usable(handle, routine)
    if (status == GPUSHIM_OK) status = c_gpushim_buffer_size(handle, length)
    call read_size(offset, start, status, routine, "offset")
    length = max(length - max(start, 0_int64), 0_int64)
    call read_size(bytes, length, status, routine, "bytes")
  end subroutine read_range

  !> The offset in bytes of an element that is counted from 1.
  subroutine read_first(handle, first, element_bytes, start, status, routine)
    type(c_ptr), intent(in) :: handle
    class(*), intent(in), optional :: first
    integer(int64), intent(in) :: element_bytes
    integer(int64), intent(out) :: start
    integer(int32), intent(out) :: status
    character(*), intent(in) :: routine
    integer(int64) :: element
    start = 0
    status = usable(handle, routine)
    if (.not. present(first)) return
    element = 1
    call read_size(first, element, status, routine, "first")
    if (element >= 1) then
      start = times(element - 1, element_bytes)
    else
      status = failure(GPUSHIM_ERROR_OUT_OF_RANGE, routine, "the range starts at " // decimal(element) // &
        ", and a buffer at 1")
    end if
  end subroutine read_first

  !> The offset and size in bytes of the elements first:last. As in Fortran, a range that runs backwards is empty.
  subroutine read_bounds(handle, first, last, element_bytes, start, length, status, routine)
    type(c_ptr), intent(in) :: handle
    class(*), intent(in), optional :: first, last
    integer(int64), intent(in) :: element_bytes
    integer(int64), intent(out) :: start, length
    integer(int32), intent(out) :: status
    character(*), intent(in) :: routine
    length = 0
    call read_first(handle, first, element_bytes, start, status, routine)
    if (status == GPUSHIM_OK) status = c_gpushim_buffer_size(handle, length)
    length = length / element_bytes
    call read_size(last, length, status, routine, "last")
    length = max(times(max(length, 0_int64), element_bytes) - start, 0_int64)
  end subroutine read_bounds

  !> `expected` is the element size that the buffer was made for, or 0. It catches `fill(0)` of a real(8) field.
  integer(int32) function match_kind(expected, element_bytes, routine) result(status)
    integer(int64), intent(in) :: expected, element_bytes
    character(*), intent(in) :: routine
    status = GPUSHIM_OK
    if (expected == 0 .or. expected == element_bytes) return
    status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "the buffer's elements have " // decimal(expected) // &
      " bytes, and the value has " // decimal(element_bytes) // "; nothing is converted")
  end function match_kind

  integer(int32) function move(handle, mapped, array, first, stream, upward, wait, routine) result(status)
    type(c_ptr), intent(in) :: handle
    type(mapping), intent(in) :: mapped
    type(section), intent(in) :: array
    class(*), intent(in), optional :: first
    type(gpushim_stream), intent(in), optional :: stream
    logical, intent(in) :: upward, wait
    character(*), intent(in) :: routine
    integer(int64) :: start, bytes, own_place
    type(c_ptr) :: address
    call read_first(handle, first, array%element_bytes, start, status, routine)
    call measure(array, bytes, status, routine)
    if (status == GPUSHIM_OK) status = c_gpushim_buffer_range(handle, start, bytes, address)
    if (status /= GPUSHIM_OK) return
    own_place = as_integer(array%first) - as_integer(mapped%first)
    if (own_place >= 0 .and. own_place < mapped%bytes .and. .not. (own_place == start .and. is_packed(array))) then
      ! On the host this would shuffle the array within itself.
      status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "the section is part of the array that the buffer " // &
        "maps; use update_device or update_host")
    else if (upward) then
      status = copy_section(packed(array, address), array, handle_of(stream), wait)
    else
      status = copy_section(array, packed(array, address), handle_of(stream), wait)
    end if
  end function move

  integer(int32) function map_array(handle, mapped, array, stream) result(status)
    type(c_ptr), intent(inout) :: handle
    type(mapping), intent(inout) :: mapped
    type(section), intent(in) :: array
    type(gpushim_stream), intent(in), optional :: stream
    integer(int64) :: bytes
    logical :: created
    status = GPUSHIM_OK
    call require_packed(array, bytes, status, "buffer%map")
    call open_handle(handle, mapped, created, status)
    if (status == GPUSHIM_OK) status = c_gpushim_buffer_map(handle, array%first, bytes, handle_of(stream))
    if (status == GPUSHIM_OK) mapped = mapping(array%first, bytes)
    call close_if_failed(handle, created, status)
  end function map_array

  integer(int32) function update(handle, mapped, array, stream, upward, routine) result(status)
    type(c_ptr), intent(in) :: handle
    type(mapping), intent(in) :: mapped
    type(section), intent(in) :: array
    type(gpushim_stream), intent(in), optional :: stream
    logical, intent(in) :: upward
    character(*), intent(in) :: routine
    type(section) :: mirror
    integer(int64) :: bytes, start, reach(array%rank)
    type(c_ptr) :: address
    status = usable(handle, routine)
    call measure(array, bytes, status, routine)
    if (status == GPUSHIM_OK) status = c_gpushim_buffer_address(handle, address)
    if (status /= GPUSHIM_OK .or. bytes == 0) return
    start = as_integer(array%first) - as_integer(mapped%first)
    reach = (array%extents(:array%rank) - 1) * array%strides(:array%rank)
    if (start + sum(reach, reach < 0) < 0 .or. start + sum(reach, reach > 0) + array%element_bytes > mapped%bytes) then
      status = failure(GPUSHIM_ERROR_OUT_OF_RANGE, routine, "the array is not part of one that the buffer maps")
      return
    end if
    mirror = array
    mirror%first = shifted(address, start)
    if (upward) then
      status = copy_section(mirror, array, handle_of(stream), wait=.true.)
    else
      status = copy_section(array, mirror, handle_of(stream), wait=.true.)
    end if
  end function update

  integer(int32) function fill_range(handle, value, value_bytes, first, last, stream) result(status)
    type(c_ptr), intent(in) :: handle, value
    integer(int64), intent(in) :: value_bytes
    class(*), intent(in), optional :: first, last
    type(gpushim_stream), intent(in), optional :: stream
    integer(int64) :: start, length
    call read_bounds(handle, first, last, value_bytes, start, length, status, "buffer%fill")
    if (status /= GPUSHIM_OK) return
    status = c_gpushim_buffer_fill(handle, start, value, value_bytes, length / value_bytes, handle_of(stream))
  end function fill_range

  !> The address and bounds for an array pointer into the buffer.
  subroutine locate(handle, axes, element_bytes, extents, lower, first, address, bounds, status)
    type(c_ptr), intent(in) :: handle
    integer, intent(in) :: axes, element_bytes
    class(*), intent(in), optional :: extents(:), lower(:), first
    type(c_ptr), intent(out) :: address
    type(layout), intent(out) :: bounds
    integer(int32), intent(out) :: status
    character(*), parameter :: routine = "buffer%pointer"
    type(gpushim_field_info) :: field
    integer(int64) :: start, length, rest(1)
    call read_bounds(handle, first, element_bytes=int(element_bytes, int64), start=start, length=length, &
      status=status, routine=routine)
    if (status /= GPUSHIM_OK) return
    if (present(extents)) then
      call read_layout(extents, lower, axes, element_bytes, bounds, status, routine)
    else if (axes <= 1) then
      rest = length / element_bytes
      call read_layout(rest(:axes), lower, axes, element_bytes, bounds, status, routine)
    else
      field%size = c_sizeof(field)
      if (c_gpushim_field_query(handle, field) /= GPUSHIM_OK) then
        status = failure(GPUSHIM_ERROR_INVALID_VALUE, routine, "only a field has a shape of its own; give one")
        return
      end if
      call read_layout(field%shape, lower, axes, element_bytes, bounds, status, routine)
    end if
    if (status == GPUSHIM_OK) status = c_gpushim_buffer_range(handle, start, bounds%bytes, address)
  end subroutine locate

end module gpushim_buffer_steps
