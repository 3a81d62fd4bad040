!> The rows of memory_rows.cpp, as a Fortran program would write them.
module memory_rows
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real32
  use fixture
  use gpushim
  implicit none (type, external)
  private
  public :: memory_row

contains

  subroutine point(address, flat, rows)
    type(c_ptr), intent(in) :: address
    real(real32), pointer, intent(out) :: flat(:), rows(:, :)
    call c_f_pointer(address, flat, [c%count])
    call c_f_pointer(address, rows, [8 * c%width, c%count / (8 * c%width)])
  end subroutine point

  logical function memory_row(name, times, answer) result(found)
    character(*), intent(in) :: name
    integer, intent(in) :: times
    integer(int64), intent(inout) :: answer
    real(real32), pointer :: array(:), host(:), pinned(:), managed(:), x_array(:), y_array(:)
    real(real32), pointer :: host_rows(:, :), pinned_rows(:, :), x_rows(:, :), y_rows(:, :)
    type(gpushim_buffer) :: block
    type(gpushim_field_pool) :: pool, other
    type(gpushim_field) :: field, lent
    type(gpushim_pointer_info) :: place
    type(gpushim_pool_info) :: held
    type(gpushim_field_pool_info) :: blocks
    type(c_ptr) :: address
    integer(int64) :: n, w
    integer :: i
    n = c%count
    w = c%width
    pool%handle = c%pool
    field%handle = c%field
    nullify (array)
    call c_f_pointer(c%managed, managed, [n])
    call point(c%host, host, host_rows)
    call point(c%pinned, pinned, pinned_rows)
    call point(c%x_address, x_array, x_rows)
    call point(c%y_address, y_array, y_rows)
    found = .true.
    select case (name)
    case ("malloc free")
      do i = 1, times
        call gpushim_malloc(4 * n, address, stream)
        call gpushim_free(address, stream)
      end do
    case ("malloc free: no stream")
      do i = 1, times
        call gpushim_malloc(4 * n, address)
        call gpushim_free(address)
      end do
    case ("pinned_malloc pinned_free")
      do i = 1, times
        call gpushim_pinned_malloc(array, [n])
        call gpushim_pinned_free(array)
      end do
    case ("pinned_register pinned_unregister")
      do i = 1, times
        call gpushim_pinned_register(host)
        call gpushim_pinned_unregister(host)
      end do
    case ("managed_malloc managed_free")
      do i = 1, times
        call gpushim_managed_malloc(array, [n])
        call gpushim_managed_free(array)
      end do
    case ("managed_attach")
      do i = 1, times
        call gpushim_managed_attach(managed, GPUSHIM_ATTACH_GLOBAL, stream)
      end do
    case ("managed_prefetch")
      do i = 1, times
        call gpushim_managed_prefetch(managed, stream=stream)
      end do
    case ("pointer_query: device")
      do i = 1, times
        place = gpushim_pointer_query(c%x_address)
        answer = min(place%bytes, 1_int64)
      end do
    case ("pointer_query: ordinary")
      do i = 1, times
        place = gpushim_pointer_query(c%host)
        answer = place%bytes
      end do
    case ("pool_query")
      do i = 1, times
        held = gpushim_pool_query()
      end do
    case ("pool_set_limit")
      do i = 1, times
        call gpushim_pool_set_limit(2**30)
      end do
    case ("malloc free pool_trim")
      do i = 1, times
        call gpushim_malloc(4 * n, address, stream)
        call gpushim_free(address, stream)
        call gpushim_pool_trim()
      end do
    case ("copy: up")
      do i = 1, times
        call gpushim_copy(y_array, host)
      end do
    case ("copy: down")
      do i = 1, times
        call gpushim_copy(host, x_array)
      end do
    case ("copy: up, on a stream")
      do i = 1, times
        call gpushim_copy(y_array, host, stream)
      end do
    case ("copy: on the device")
      do i = 1, times
        call gpushim_copy(y_array, x_array, stream)
      end do
    case ("copy_async: up, pinned")
      do i = 1, times
        call gpushim_copy_async(y_array, pinned, stream)
      end do
    case ("copy_async: down, pinned")
      do i = 1, times
        call gpushim_copy_async(pinned, x_array, stream)
      end do
    case ("copy_strided: up")
      do i = 1, times
        call gpushim_copy(y_rows(:w, :), host_rows(:w, :))
      end do
    case ("copy_strided: down")
      do i = 1, times
        call gpushim_copy(host_rows(:w, :), x_rows(:w, :))
      end do
    case ("copy_strided_async: on the device")
      do i = 1, times
        call gpushim_copy_async(y_rows(:w, :), x_rows(:w, :), stream)
      end do
    case ("copy_strided_async: up, pinned")
      do i = 1, times
        call gpushim_copy_async(y_rows(:w, :), pinned_rows(:w, :), stream)
      end do
    case ("copy_strided_async: down, pinned")
      do i = 1, times
        call gpushim_copy_async(pinned_rows(:w, :), x_rows(:w, :), stream)
      end do
    case ("fill")
      do i = 1, times
        call gpushim_fill(c%y_address, 1.2345_real32, n, stream)
      end do
    case ("buffer_fill")
      do i = 1, times
        call y%fill(1.2345_real32, last=n, stream=stream)
      end do
    case ("buffer_zero")
      do i = 1, times
        call y%zero(last_byte=4 * n, stream=stream)
      end do
    case ("buffer_upload")
      do i = 1, times
        call y%upload(host)
      end do
    case ("buffer_download")
      do i = 1, times
        call x%download(host)
      end do
    case ("buffer_upload_async")
      do i = 1, times
        call y%upload_async(pinned, stream=stream)
      end do
    case ("buffer_download_async")
      do i = 1, times
        call x%download_async(pinned, stream=stream)
      end do
    case ("buffer_copy")
      do i = 1, times
        call y%copy_from(x, bytes=4 * n, stream=stream)
      end do
    case ("buffer_create buffer_allocate buffer_free buffer_destroy")
      do i = 1, times
        call block%allocate(4 * n, stream=stream)
        call block%free(stream)
      end do
    case ("buffer_map")
      do i = 1, times
        call block%map(host, stream)
        call block%free(stream)
      end do
    case ("buffer_ensure: growing")
      do i = 1, times
        call block%ensure(2 * n, stream=stream)
        call block%ensure(4 * n, stream=stream)
        call block%free(stream)
      end do
    case ("buffer_ensure: large enough")
      do i = 1, times
        call x%ensure(8)
      end do
    case ("buffer_view buffer_destroy")
      do i = 1, times
        call block%view(x, 4, 8)
        call block%free()
      end do
    case ("buffer_size")
      do i = 1, times
        answer = min(x%bytes(), 1_int64)
      end do
    case ("buffer_allocated")
      do i = 1, times
        answer = merge(1, 0, x%allocated())
      end do
    case ("buffer_address")
      do i = 1, times
        answer = same(x%address(), c%x_address)
      end do
    case ("buffer_range")
      do i = 1, times
        call x%pointer(array, [2], first=2)
        answer = same(c_loc(array), c_loc(x_array(2)))
      end do
    case ("field_pool_create field_pool_destroy")
      do i = 1, times
        call other%create([32, 32, 32], 0.0_real32)
        call other%destroy()
      end do
    case ("field_get field_release")
      do i = 1, times
        call pool%get(lent, GPUSHIM_DIRECTION_X, stream=stream)
        call lent%release(stream)
      end do
    case ("field_pool_query")
      do i = 1, times
        blocks = pool%query()
        answer = blocks%width
      end do
    case ("field_pool_free_ids")
      do i = 1, times
        answer = size(pool%free_ids())
      end do
    case ("field_set_direction field_set_shape field_set_location field_query")
      do i = 1, times
        call field%set_direction(GPUSHIM_DIRECTION_Y)
        call field%set_shape([2, 3, 4])
        call field%set_location(7)
        answer = field%location()
      end do
    case default
      found = .false.
    end select
  end function memory_row

end module memory_rows
