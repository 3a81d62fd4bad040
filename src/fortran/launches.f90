!> Launching kernels, in batches too, and timing them.
module gpushim_launches
  use, intrinsic :: iso_fortran_env, only: int32, int64, real64
  use gpushim_arguments, only: fill_pack, gpushim_kernel_args
  use gpushim_c
  use gpushim_modules, only: gpushim_kernel
  use gpushim_streams, only: gpushim_stream, handle_of
  use gpushim_support, only: c_string, failure, finish, read_size
  implicit none (type, external)
  private
  public :: gpushim_launch, gpushim_grid, gpushim_kernel_tune, gpushim_range_push, gpushim_range_pop
  public :: gpushim_batch_begin, gpushim_batch_end, gpushim_batch_flush, gpushim_batch_allow_shared

  !> (extents, block): the grid whose blocks cover a count of threads, or an array of 1 to 3 counts, as from `shape`.
  interface gpushim_grid
    module procedure grid_for_int32, grid_for_int64, grid_for_shape_int32, grid_for_shape_int64
  end interface gpushim_grid

contains

  subroutine gpushim_launch(kernel, grid, block, args, shared_bytes, stream, stat, errmsg)
    type(gpushim_kernel), intent(in) :: kernel
    type(gpushim_dim3), intent(in) :: grid, block
    type(gpushim_kernel_args), intent(in), optional :: args
    class(*), intent(in), optional :: shared_bytes
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_gpushim_kernel_args) :: pack
    integer(int64) :: bytes
    integer(int32) :: status
    status = GPUSHIM_OK
    bytes = 0
    if (present(shared_bytes)) call read_size(shared_bytes, bytes, status, "gpushim_launch", "shared_bytes")
    call fill_pack(pack, args, status, "gpushim_launch")
    if (status == GPUSHIM_OK) status = c_gpushim_launch(kernel%handle, grid, block, bytes, handle_of(stream), pack)
    call finish(status, stat, errmsg)
  end subroutine gpushim_launch

  subroutine gpushim_batch_begin(stream, stat, errmsg)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_batch_begin(handle_of(stream)), stat, errmsg)
  end subroutine gpushim_batch_begin

  subroutine gpushim_batch_end(stream, stat, errmsg)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_batch_end(handle_of(stream)), stat, errmsg)
  end subroutine gpushim_batch_end

  subroutine gpushim_batch_flush(stream, stat, errmsg)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_batch_flush(handle_of(stream)), stat, errmsg)
  end subroutine gpushim_batch_flush

  !> Lets a stream that another library uses record too. The program then flushes before each such use.
  subroutine gpushim_batch_allow_shared(stream, allowed, stat, errmsg)
    type(gpushim_stream), intent(in), optional :: stream
    logical, intent(in) :: allowed
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_batch_allow_shared(handle_of(stream), merge(1, 0, allowed)), stat, errmsg)
  end subroutine gpushim_batch_allow_shared

  subroutine gpushim_range_push(name, stat, errmsg)
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_range_push(c_string(name)), stat, errmsg)
  end subroutine gpushim_range_push

  subroutine gpushim_range_pop(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_range_pop(), stat, errmsg)
  end subroutine gpushim_range_pop

  !> Times the launch with each shape, and leaves the data as it was. `fastest` counts from 1, and is 0 on failure.
  !> `milliseconds` is -1 for a shape that the kernel cannot have.
  subroutine gpushim_kernel_tune(kernel, shapes, args, fastest, milliseconds, stream, stat, errmsg)
    type(gpushim_kernel), intent(in) :: kernel
    type(gpushim_shape), intent(in) :: shapes(:)
    type(gpushim_kernel_args), intent(in), optional :: args
    integer, intent(out) :: fastest
    real(real64), intent(out), optional :: milliseconds(:)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_gpushim_kernel_args) :: pack
    real(real64) :: times(size(shapes))
    integer(int64) :: found
    integer(int32) :: status
    status = GPUSHIM_OK
    fastest = 0
    if (present(milliseconds)) then
      if (size(milliseconds) /= size(shapes)) then
        status = failure(GPUSHIM_ERROR_INVALID_VALUE, "gpushim_kernel_tune", "milliseconds and shapes differ in size")
      end if
    end if
    call fill_pack(pack, args, status, "gpushim_kernel_tune")
    if (status == GPUSHIM_OK) then
      status = c_gpushim_kernel_tune(kernel%handle, shapes, size(shapes, 1, int64), handle_of(stream), pack, found, &
        times)
    end if
    if (status == GPUSHIM_OK) fastest = int(found) + 1
    if (status == GPUSHIM_OK .and. present(milliseconds)) milliseconds = times
    call finish(status, stat, errmsg)
  end subroutine gpushim_kernel_tune

  !> More blocks than a dimension holds, or more than 3 dimensions, give a grid that the launch refuses.
  pure type(gpushim_dim3) function grid_for_shape_int64(extents, block) result(grid)
    integer(int64), intent(in) :: extents(:)
    type(gpushim_dim3), intent(in) :: block
    integer(int32), parameter :: too_many = -1
    integer(int64) :: threads(3), blocks(3)
    integer :: axis
    threads = max([block%x, block%y, block%z], 1)
    blocks = 1
    do axis = 1, min(size(extents), 3)
      blocks(axis) = merge((extents(axis) - 1) / threads(axis) + 1, 0_int64, extents(axis) > 0)
    end do
    if (any(blocks == 0)) blocks = 0
    where (blocks > huge(too_many) .or. size(extents) > 3) blocks = too_many
    grid = gpushim_dim3(int(blocks(1), int32), int(blocks(2), int32), int(blocks(3), int32))
  end function grid_for_shape_int64

  pure type(gpushim_dim3) function grid_for_shape_int32(extents, block) result(grid)
    integer(int32), intent(in) :: extents(:)
    type(gpushim_dim3), intent(in) :: block
    integer(int64) :: wide(4)
    integer :: axes
    axes = min(size(extents), size(wide))
    wide(:axes) = extents(:axes)
    grid = grid_for_shape_int64(wide(:axes), block)
  end function grid_for_shape_int32

  pure type(gpushim_dim3) function grid_for_int64(extents, block) result(grid)
    integer(int64), intent(in) :: extents
    type(gpushim_dim3), intent(in) :: block
    grid = grid_for_shape_int64([extents], block)
  end function grid_for_int64

  pure type(gpushim_dim3) function grid_for_int32(extents, block) result(grid)
    integer(int32), intent(in) :: extents
    type(gpushim_dim3), intent(in) :: block
    grid = grid_for_int64(int(extents, int64), block)
  end function grid_for_int32

end module gpushim_launches
