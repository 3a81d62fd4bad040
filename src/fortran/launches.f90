!> Launching kernels.
module gpushim_launches
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use gpushim_arguments, only: fill_pack, gpushim_kernel_args
  use gpushim_c
  use gpushim_modules, only: gpushim_kernel
  use gpushim_streams, only: gpushim_stream, handle_of
  use gpushim_support, only: finish, read_size
  implicit none (type, external)
  private
  public :: gpushim_launch, gpushim_grid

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
