!> The rows of device_rows.cpp, as a Fortran program would write them.
module device_rows
  use, intrinsic :: iso_c_binding, only: c_associated, c_funptr, c_null_char
  use, intrinsic :: iso_fortran_env, only: int64
  use fixture
  use gpushim
  implicit none (type, external)
  private
  public :: device_row

contains

  logical function device_row(name, times, answer) result(found)
    character(*), intent(in) :: name
    integer, intent(in) :: times
    integer(int64), intent(inout) :: answer
    type(gpushim_stream) :: other
    type(gpushim_event) :: first, last, event
    type(c_funptr) :: symbol
    integer(int64) :: free_bytes
    integer :: i
    first%handle = c%first
    last%handle = c%last
    found = .true.
    select case (name)
    case ("version")
      do i = 1, times
        answer = min(len(gpushim_version()), 1)
      end do
    case ("status_name")
      do i = 1, times
        answer = min(len(gpushim_status_name(2)), 1)
      end do
    case ("error_set last_error")
      do i = 1, times
        answer = c_gpushim_error_set(GPUSHIM_ERROR_FILE, "words" // c_null_char)
        answer = len(gpushim_last_error())
      end do
    case ("check")
      do i = 1, times
        call gpushim_check(GPUSHIM_OK)
      end do
    case ("log_set")
      do i = 1, times
        call gpushim_log_set(GPUSHIM_LOG_WARNING)
      end do
    case ("load")
      do i = 1, times
        call gpushim_load()
      end do
    case ("backend_select")
      do i = 1, times
        call gpushim_backend_select(GPUSHIM_BACKEND_AUTO)
      end do
    case ("gpu_available")
      do i = 1, times
        answer = merge(1, 0, gpushim_gpu_available())
      end do
    case ("backend_get backend_status")
      do i = 1, times
        answer = gpushim_backend_status(gpushim_backend_get())
      end do
    case ("backend_symbol")
      do i = 1, times
        symbol = gpushim_backend_symbol("cuInit")
      end do
    case ("range_push range_pop")
      do i = 1, times
        call gpushim_range_push("step")
        call gpushim_range_pop()
      end do
    case ("device_count")
      do i = 1, times
        answer = gpushim_device_count()
      end do
    case ("device_set")
      do i = 1, times
        call gpushim_device_set(0)
      end do
    case ("device_get")
      do i = 1, times
        answer = gpushim_device_get()
      end do
    case ("device_sync")
      do i = 1, times
        call gpushim_device_sync()
      end do
    case ("device_name")
      do i = 1, times
        answer = len(gpushim_device_name())
      end do
    case ("device_summary")
      do i = 1, times
        answer = len(gpushim_device_summary())
      end do
    case ("device_get_attribute")
      do i = 1, times
        answer = gpushim_device_get_attribute(GPUSHIM_DEVICE_PROCESSORS)
      end do
    case ("device_memory")
      do i = 1, times
        call gpushim_device_memory(free_bytes, answer)
      end do
    case ("device_native")
      do i = 1, times
        answer = merge(1, 0, c_associated(gpushim_device_native()))
      end do
    case ("stream_create stream_destroy")
      do i = 1, times
        call gpushim_stream_create(other)
        call gpushim_stream_destroy(other)
      end do
    case ("stream_wrap stream_destroy")
      do i = 1, times
        call gpushim_stream_wrap(c%native_stream, other)
        call gpushim_stream_destroy(other)
      end do
    case ("stream_sync")
      do i = 1, times
        call gpushim_stream_sync(stream)
      end do
    case ("stream_query")
      do i = 1, times
        answer = merge(1, 0, gpushim_stream_query(stream))
      end do
    case ("stream_wait")
      do i = 1, times
        call gpushim_stream_wait(stream, first)
      end do
    case ("stream_set_name stream_name")
      do i = 1, times
        call gpushim_stream_set_name(stream, "halo")
        answer = len(gpushim_stream_name(stream))
      end do
    case ("stream_priority")
      do i = 1, times
        answer = gpushim_stream_priority(stream)
      end do
    case ("stream_device")
      do i = 1, times
        answer = gpushim_stream_device(stream)
      end do
    case ("stream_native")
      do i = 1, times
        answer = same(gpushim_stream_native(stream), c%native_stream)
      end do
    case ("event_create event_destroy")
      do i = 1, times
        call gpushim_event_create(event)
        call gpushim_event_destroy(event)
      end do
    case ("event_record")
      do i = 1, times
        call gpushim_event_record(last, stream)
      end do
    case ("event_sync")
      do i = 1, times
        call gpushim_event_sync(last)
      end do
    case ("event_query")
      do i = 1, times
        answer = merge(1, 0, gpushim_event_query(last))
      end do
    case ("event_elapsed")
      do i = 1, times
        answer = int(gpushim_event_elapsed(first, last) * 1000, int64)
      end do
    case ("event_native")
      do i = 1, times
        answer = same(gpushim_event_native(last), c%native_last)
      end do
    case default
      found = .false.
    end select
  end function device_row

end module device_rows
