!> Streams and events. A stream that is left out, or was never created, is the default stream.
module gpushim_streams
  use, intrinsic :: iso_c_binding, only: c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, real64
  use gpushim_c
  use gpushim_support, only: c_string, finish, finish_with_text
  implicit none (type, external)
  private
  public :: gpushim_stream_create, gpushim_stream_wrap, gpushim_stream_destroy, gpushim_stream_sync
  public :: gpushim_stream_query, gpushim_stream_wait, gpushim_stream_set_name, gpushim_stream_name
  public :: gpushim_stream_priority, gpushim_stream_device, gpushim_stream_native
  public :: gpushim_event_create, gpushim_event_destroy, gpushim_event_record, gpushim_event_sync
  public :: gpushim_event_query, gpushim_event_elapsed, gpushim_event_native
  public :: handle_of, flag

  type, public :: gpushim_stream
    type(c_ptr) :: handle = c_null_ptr
  end type gpushim_stream

  type, public :: gpushim_event
    type(c_ptr) :: handle = c_null_ptr
  end type gpushim_event

contains

  pure type(c_ptr) function handle_of(stream)
    type(gpushim_stream), intent(in), optional :: stream
    handle_of = c_null_ptr
    if (present(stream)) handle_of = stream%handle
  end function handle_of

  !> The C flag for an optional switch that is off by default.
  pure integer(int32) function flag(switch, bit)
    logical, intent(in), optional :: switch
    integer(int32), intent(in) :: bit
    flag = 0
    if (present(switch)) flag = merge(bit, 0, switch)
  end function flag

  !> Lower priorities are more urgent. A `non_blocking` stream is not ordered against the default one.
  subroutine gpushim_stream_create(stream, name, priority, non_blocking, stat, errmsg)
    type(gpushim_stream), intent(out) :: stream
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: priority
    logical, intent(in), optional :: non_blocking
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status, level
    level = 0
    if (present(priority)) level = priority
    status = c_gpushim_stream_create(flag(non_blocking, GPUSHIM_STREAM_NON_BLOCKING), level, stream%handle)
    if (status == GPUSHIM_OK .and. present(name)) status = c_gpushim_stream_set_name(stream%handle, c_string(name))
    call finish(status, stat, errmsg)
  end subroutine gpushim_stream_create

  !> `native` is another library's cudaStream_t or hipStream_t, which must outlive `stream`.
  subroutine gpushim_stream_wrap(native, stream, stat, errmsg)
    type(c_ptr), intent(in) :: native
    type(gpushim_stream), intent(out) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_wrap(native, stream%handle), stat, errmsg)
  end subroutine gpushim_stream_wrap

  subroutine gpushim_stream_destroy(stream, stat, errmsg)
    type(gpushim_stream), intent(inout) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_destroy(stream%handle), stat, errmsg)
    stream%handle = c_null_ptr
  end subroutine gpushim_stream_destroy

  subroutine gpushim_stream_sync(stream, stat, errmsg)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_sync(handle_of(stream)), stat, errmsg)
  end subroutine gpushim_stream_sync

  !> Whether all of the stream's work has finished.
  logical function gpushim_stream_query(stream, stat, errmsg) result(done)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: answer
    call finish(c_gpushim_stream_query(handle_of(stream), answer), stat, errmsg)
    done = answer /= 0
  end function gpushim_stream_query

  subroutine gpushim_stream_wait(stream, event, stat, errmsg)
    type(gpushim_stream), intent(in), optional :: stream
    type(gpushim_event), intent(in) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_wait(handle_of(stream), event%handle), stat, errmsg)
  end subroutine gpushim_stream_wait

  subroutine gpushim_stream_set_name(stream, name, stat, errmsg)
    type(gpushim_stream), intent(in) :: stream
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_set_name(stream%handle, c_string(name)), stat, errmsg)
  end subroutine gpushim_stream_set_name

  function gpushim_stream_name(stream, stat, errmsg) result(name)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(c_ptr) :: address
    integer(int32) :: status
    status = c_gpushim_stream_name(handle_of(stream), address)
    call finish_with_text(status, address, name, stat, errmsg)
  end function gpushim_stream_name

  integer function gpushim_stream_priority(stream, stat, errmsg) result(priority)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_priority(handle_of(stream), priority), stat, errmsg)
  end function gpushim_stream_priority

  integer function gpushim_stream_device(stream, stat, errmsg) result(device)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_device(handle_of(stream), device), stat, errmsg)
  end function gpushim_stream_device

  !> The cudaStream_t or hipStream_t, for cuFFT and NCCL; c_null_ptr for the default stream and on the host.
  type(c_ptr) function gpushim_stream_native(stream, stat, errmsg) result(native)
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_stream_native(handle_of(stream), native), stat, errmsg)
  end function gpushim_stream_native

  !> An event with `no_timing` is cheaper, and serves for ordering only.
  subroutine gpushim_event_create(event, no_timing, stat, errmsg)
    type(gpushim_event), intent(out) :: event
    logical, intent(in), optional :: no_timing
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_event_create(flag(no_timing, GPUSHIM_EVENT_NO_TIMING), event%handle), stat, errmsg)
  end subroutine gpushim_event_create

  subroutine gpushim_event_destroy(event, stat, errmsg)
    type(gpushim_event), intent(inout) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_event_destroy(event%handle), stat, errmsg)
    event%handle = c_null_ptr
  end subroutine gpushim_event_destroy

  subroutine gpushim_event_record(event, stream, stat, errmsg)
    type(gpushim_event), intent(in) :: event
    type(gpushim_stream), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_event_record(event%handle, handle_of(stream)), stat, errmsg)
  end subroutine gpushim_event_record

  subroutine gpushim_event_sync(event, stat, errmsg)
    type(gpushim_event), intent(in) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_event_sync(event%handle), stat, errmsg)
  end subroutine gpushim_event_sync

  logical function gpushim_event_query(event, stat, errmsg) result(done)
    type(gpushim_event), intent(in) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: answer
    call finish(c_gpushim_event_query(event%handle, answer), stat, errmsg)
    done = answer /= 0
  end function gpushim_event_query

  !> Waits for both events.
  real(real64) function gpushim_event_elapsed(first, last, stat, errmsg) result(milliseconds)
    type(gpushim_event), intent(in) :: first, last
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_event_elapsed(first%handle, last%handle, milliseconds), stat, errmsg)
  end function gpushim_event_elapsed

  type(c_ptr) function gpushim_event_native(event, stat, errmsg) result(native)
    type(gpushim_event), intent(in) :: event
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_event_native(event%handle, native), stat, errmsg)
  end function gpushim_event_native

end module gpushim_streams
