!> The library itself, its back ends and their devices. Where `device` is optional, it defaults to this thread's.
module gpushim_devices
  use, intrinsic :: iso_c_binding, only: c_funptr, c_null_funptr, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64
  use gpushim_c
  use gpushim_support, only: c_string, finish, finish_with_text, from_c
  implicit none (type, external)
  private
  public :: gpushim_version, gpushim_last_error, gpushim_status_name, gpushim_check, gpushim_log_set
  public :: gpushim_load, gpushim_gpu_available
  public :: gpushim_backend_select, gpushim_backend_get, gpushim_backend_status, gpushim_backend_symbol
  public :: gpushim_device_count, gpushim_device_set, gpushim_device_get, gpushim_device_sync, gpushim_device_name
  public :: gpushim_device_summary, gpushim_device_get_attribute, gpushim_device_memory, gpushim_device_native
  public :: device_or_current

contains

  pure integer function device_or_current(device)
    integer, intent(in), optional :: device
    device_or_current = GPUSHIM_DEVICE_CURRENT
    if (present(device)) device_or_current = device
  end function device_or_current

  function gpushim_version() result(version)
    character(:), allocatable :: version
    call from_c(c_gpushim_version(), version)
  end function gpushim_version

  !> This thread's last failure in full, with the compiler's log if it has one.
  function gpushim_last_error() result(message)
    character(:), allocatable :: message
    call from_c(c_gpushim_last_error(), message)
  end function gpushim_last_error

  function gpushim_status_name(stat) result(name)
    integer, intent(in) :: stat
    character(:), allocatable :: name
    call from_c(c_gpushim_status_name(stat), name)
  end function gpushim_status_name

  !> Stops with the last error, unless `stat` is GPUSHIM_OK.
  subroutine gpushim_check(stat)
    integer, intent(in) :: stat
    call finish(stat)
  end subroutine gpushim_check

  !> `callback` is the c_funloc of a bind(C) subroutine, as gpushim/base.h describes it.
  subroutine gpushim_log_set(level, callback, user, stat, errmsg)
    integer, intent(in) :: level
    type(c_funptr), intent(in), optional :: callback
    type(c_ptr), intent(in), optional :: user
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_funptr) :: chosen
    type(c_ptr) :: context
    chosen = c_null_funptr
    context = c_null_ptr
    if (present(callback)) chosen = callback
    if (present(user)) context = user
    call finish(c_gpushim_log_set(level, chosen, context), stat, errmsg)
  end subroutine gpushim_log_set

  subroutine gpushim_load(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_load(), stat, errmsg)
  end subroutine gpushim_load

  logical function gpushim_gpu_available()
    gpushim_gpu_available = c_gpushim_gpu_available() /= 0
  end function gpushim_gpu_available

  subroutine gpushim_backend_select(backend, stat, errmsg)
    integer, intent(in) :: backend
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_backend_select(backend), stat, errmsg)
  end subroutine gpushim_backend_select

  integer function gpushim_backend_get(stat, errmsg) result(backend)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_backend_get(backend), stat, errmsg)
  end function gpushim_backend_get

  !> GPUSHIM_OK for the back end in use, and for another the status that it was passed over with. It never stops.
  integer function gpushim_backend_status(backend, reason) result(status)
    integer, intent(in) :: backend
    character(*), intent(out), optional :: reason
    character(:), allocatable :: text
    type(c_ptr) :: address
    status = c_gpushim_backend_status(backend, address)
    if (.not. present(reason)) return
    call from_c(address, text)
    reason = text
  end function gpushim_backend_status

  !> A function of the driver, for c_f_procpointer.
  type(c_funptr) function gpushim_backend_symbol(name, stat, errmsg) result(symbol)
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_ptr) :: address
    call finish(c_gpushim_backend_symbol(c_string(name), address), stat, errmsg)
    symbol = transfer(address, c_null_funptr)
  end function gpushim_backend_symbol

  integer function gpushim_device_count(stat, errmsg) result(devices)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_count(devices), stat, errmsg)
  end function gpushim_device_count

  !> Devices are numbered from 0, as in CUDA and MPI.
  subroutine gpushim_device_set(device, stat, errmsg)
    integer, intent(in) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_set(device), stat, errmsg)
  end subroutine gpushim_device_set

  integer function gpushim_device_get(stat, errmsg) result(device)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_get(device), stat, errmsg)
  end function gpushim_device_get

  subroutine gpushim_device_sync(stat, errmsg)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_sync(), stat, errmsg)
  end subroutine gpushim_device_sync

  function gpushim_device_name(device, stat, errmsg) result(name)
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: name
    type(c_ptr) :: address
    integer(int32) :: status
    status = c_gpushim_device_name(device_or_current(device), address)
    call finish_with_text(status, address, name, stat, errmsg)
  end function gpushim_device_name

  !> Several lines, for `print "(a)"`.
  function gpushim_device_summary(device, stat, errmsg) result(summary)
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: summary
    type(c_ptr) :: address
    integer(int32) :: status
    status = c_gpushim_device_summary(device_or_current(device), address)
    call finish_with_text(status, address, summary, stat, errmsg)
  end function gpushim_device_summary

  integer(int64) function gpushim_device_get_attribute(attribute, device, stat, errmsg) result(number)
    integer, intent(in) :: attribute
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_get_attribute(device_or_current(device), attribute, number), stat, errmsg)
  end function gpushim_device_get_attribute

  subroutine gpushim_device_memory(free_bytes, total_bytes, device, stat, errmsg)
    integer(int64), intent(out), optional :: free_bytes, total_bytes
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_memory(device_or_current(device), free_bytes, total_bytes), stat, errmsg)
  end subroutine gpushim_device_memory

  !> The primary context; c_null_ptr for the host.
  type(c_ptr) function gpushim_device_native(device, stat, errmsg) result(context)
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_gpushim_device_native(device_or_current(device), context), stat, errmsg)
  end function gpushim_device_native

end module gpushim_devices
