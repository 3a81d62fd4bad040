!> What the module tells about back ends, streams, events and kernels, and what it logs.
module query_tests
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_funloc, c_funptr, c_int32_t, c_loc, c_ptr
  use checks
  use gpushim
  implicit none (type, external)
  private
  public :: run_query_tests

contains

  subroutine run_query_tests()
    call run("the back end stays, and failures are logged", backend_and_log)
    call run("a stream's name and device, and an event's state", streams_and_events)
    call run("a kernel's attributes", kernels)
  end subroutine run_query_tests

  subroutine count_errors(level, message, user) bind(C)
    integer(c_int32_t), value, intent(in) :: level
    type(c_ptr), value, intent(in) :: message, user
    integer, pointer :: errors
    call c_f_pointer(user, errors)
    if (level == GPUSHIM_LOG_ERROR .and. c_associated(message)) errors = errors + 1
  end subroutine count_errors

  subroutine backend_and_log()
    integer, target, volatile :: errors
    type(c_funptr) :: callback
    errors = 0
    callback = c_funloc(count_errors)
    call gpushim_log_set(GPUSHIM_LOG_ERROR, callback, c_loc(errors))
    call gpushim_backend_select(gpushim_backend_get())
    call gpushim_backend_select(merge(GPUSHIM_BACKEND_HOST, GPUSHIM_BACKEND_CUDA, gpushim_gpu_available()), &
      stat, errmsg)
    call gpushim_log_set(GPUSHIM_LOG_WARNING)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "gpushim_backend_select")
    call check(errors == 1, "the callback heard of one error")
  end subroutine backend_and_log

  subroutine streams_and_events()
    type(gpushim_stream) :: stream
    type(gpushim_event) :: event
    call gpushim_stream_create(stream, name="first")
    call gpushim_stream_set_name(stream, "second  ")
    call check(gpushim_stream_name(stream) // "." == "second.", "a new name, without its blanks")
    call check(gpushim_stream_device(stream) == gpushim_device_get(), "the stream's device")
    call gpushim_event_create(event, no_timing=.true.)
    call gpushim_event_record(event, stream)
    call gpushim_event_sync(event)
    call check(gpushim_event_query(event), "the event has happened")
    call check(c_associated(gpushim_event_native(event)) .eqv. on_gpu(), "a GPU's event has a native handle")
    call gpushim_event_destroy(event)
    call gpushim_stream_destroy(stream)
  end subroutine streams_and_events

  subroutine kernels()
    type(gpushim_module) :: module
    type(gpushim_kernel) :: axpy
    integer :: threads
    if (.not. compiled("kernels.cu", module)) return
    axpy = kernel_named(module, "axpy")
    call check(gpushim_module_log(module) == "", "there are no warnings")
    call check(gpushim_kernel_get_attribute(axpy, GPUSHIM_KERNEL_PARAMETERS) == 4, "axpy has four parameters")
    threads = gpushim_kernel_suggest_block(axpy, shared_bytes=1024)
    call check(threads >= 32 .and. threads <= 1024 .and. mod(threads, 32) == 0, "a block of whole warps")
    call check(c_associated(gpushim_kernel_native(axpy)) .eqv. on_gpu(), "a GPU's kernel has a native handle")
    call gpushim_module_unload(module)
  end subroutine kernels

end module query_tests
