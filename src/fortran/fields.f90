!> A pool of equal blocks for the 3-D fields of a solver.
module gpushim_fields
  use, intrinsic :: iso_c_binding, only: c_associated, c_null_ptr, c_ptr, c_sizeof
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use gpushim_buffers, only: gpushim_buffer
  use gpushim_c
  use gpushim_streams, only: gpushim_stream, handle_of
  use gpushim_support, only: failure, finish, read_size, read_sizes
  implicit none (type, external)
  private

  !> A buffer that a pool lends. It has every routine of a buffer but those that allocate and free.
  type, extends(gpushim_buffer), public :: gpushim_field
  contains
    procedure, non_overridable :: shape => shape_of
    procedure, non_overridable :: release, id, direction, location, set_direction, set_shape, set_location
  end type gpushim_field

  type, public :: gpushim_field_pool
    type(c_ptr) :: handle = c_null_ptr
  contains
    procedure, non_overridable :: create, destroy, get, free_ids, query
  end type gpushim_field_pool

contains

  !> `shape` is (nx, ny, nz), and `mold` any value of the fields' type. nx and ny are padded to a multiple of `width`,
  !> by default 32 on a GPU and 16 on the host.
  subroutine create(self, shape, mold, width, stat, errmsg)
    class(gpushim_field_pool), intent(inout) :: self
    class(*), intent(in) :: shape(:), mold(..)
    class(*), intent(in), optional :: width
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: n(3), multiple
    integer(int32) :: status
    status = GPUSHIM_OK
    if (c_associated(self%handle)) then
      status = failure(GPUSHIM_ERROR_INVALID_STATE, "pool%create", "the pool exists already; destroy it first")
    end if
    multiple = 0
    n = 0
    call read_sizes(shape, n, status, "pool%create", "shape")
    call read_size(width, multiple, status, "pool%create", "width")
    if (status == GPUSHIM_OK) then
      status = c_gpushim_field_pool_create(n(1), n(2), n(3), storage_size(mold, int64) / 8, multiple, self%handle)
    end if
    call finish(status, stat, errmsg)
  end subroutine create

  !> Frees every block, also those of fields that were not released.
  subroutine destroy(self, stat, errmsg)
    class(gpushim_field_pool), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_field_pool_destroy(self%handle), stat, errmsg)
    self%handle = c_null_ptr
  end subroutine destroy

  !> Lends the block released last, or a new one. The direction is Cartesian by default.
  subroutine get(self, field, direction, location, stream, stat, errmsg)
    class(gpushim_field_pool), intent(in) :: self
    type(gpushim_field), intent(out) :: field
    integer, intent(in), optional :: direction, location
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(gpushim_field_info) :: info
    integer(int32) :: status, way
    way = GPUSHIM_DIRECTION_CARTESIAN
    if (present(direction)) way = direction
    status = c_gpushim_field_get(self%handle, way, handle_of(stream), field%handle)
    if (status == GPUSHIM_OK .and. present(location)) status = c_gpushim_field_set_location(field%handle, location)
    if (status == GPUSHIM_OK) then
      info = info_of(field, status)
      field%element_bytes = info%element_bytes
    end if
    call finish(status, stat, errmsg)
  end subroutine get

  !> The ids of the free blocks, the next to be lent first.
  function free_ids(self, stat, errmsg) result(ids)
    class(gpushim_field_pool), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, allocatable :: ids(:)
    integer(int64) :: found
    integer(int32) :: status
    found = 0
    do
      ids = spread(0, 1, found)
      status = c_gpushim_field_pool_free_ids(self%handle, ids, size(ids, kind=int64), found)
      if (found == size(ids)) exit
    end do
    call finish(status, stat, errmsg)
  end function free_ids

  type(gpushim_field_pool_info) function query(self, stat, errmsg) result(info)
    class(gpushim_field_pool), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    info = gpushim_field_pool_info(c_sizeof(info), 0, 0, 0, 0)
    call finish(c_gpushim_field_pool_query(self%handle, info), stat, errmsg)
  end function query

  !> Gives the block back, after its last use on the stream. A second release is an error.
  subroutine release(self, stream, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (c_associated(self%handle)) then
      call finish(c_gpushim_field_release(self%handle, handle_of(stream)), stat, errmsg)
    else
      call finish(failure(GPUSHIM_ERROR_INVALID_HANDLE, "field%release", "no pool lent this field"), stat, errmsg)
    end if
  end subroutine release

  type(gpushim_field_info) function info_of(field, stat, errmsg) result(info)
    class(gpushim_field), intent(in) :: field
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    info = gpushim_field_info(c_sizeof(info), 0, 0, 0, 0, 0)
    call finish(c_gpushim_field_query(field%handle, info), stat, errmsg)
  end function info_of

  function shape_of(self, stat, errmsg) result(extents)
    class(gpushim_field), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: extents(3)
    type(gpushim_field_info) :: info
    info = info_of(self, stat, errmsg)
    extents = info%shape
  end function shape_of

  integer function id(self, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(gpushim_field_info) :: info
    info = info_of(self, stat, errmsg)
    id = info%id
  end function id

  integer function direction(self, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(gpushim_field_info) :: info
    info = info_of(self, stat, errmsg)
    direction = info%direction
  end function direction

  integer function location(self, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(gpushim_field_info) :: info
    info = info_of(self, stat, errmsg)
    location = info%location
  end function location

  !> Sets the shape too, and moves no data.
  subroutine set_direction(self, direction, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    integer, intent(in) :: direction
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_field_set_direction(self%handle, direction), stat, errmsg)
  end subroutine set_direction

  subroutine set_shape(self, shape, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    class(*), intent(in) :: shape(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: n(3)
    integer(int32) :: status
    status = GPUSHIM_OK
    n = 0
    call read_sizes(shape, n, status, "field%set_shape", "shape")
    if (status == GPUSHIM_OK) status = c_gpushim_field_set_shape(self%handle, n(1), n(2), n(3))
    call finish(status, stat, errmsg)
  end subroutine set_shape

  subroutine set_location(self, location, stat, errmsg)
    class(gpushim_field), intent(in) :: self
    integer, intent(in) :: location
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_field_set_location(self%handle, location), stat, errmsg)
  end subroutine set_location

end module gpushim_fields
