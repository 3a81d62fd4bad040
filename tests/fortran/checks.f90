!> What the Fortran tests share. They print TAP, so that each case and each skip is counted.
module checks
  use, intrinsic :: iso_fortran_env, only: int64, output_unit
  use gpushim
  implicit none (type, external)
  private
  public :: run, check, check_failed, compiled, kernel_named, finish_tests, on_gpu, random_below, bytes_in_use

  !> For the `stat` and `errmsg` of a call that is to fail.
  integer, public :: stat
  character(1000), public :: errmsg = ""

  integer :: cases = 0, failed_cases = 0
  logical :: failed
  character(:), allocatable :: skipped
  integer(int64) :: seed

  abstract interface
    subroutine test_case()
      implicit none (type, external)
    end subroutine test_case
  end interface

contains

  !> Runs a case on this thread's device, and on the host too if that is a GPU. A case must free what it allocates.
  subroutine run(name, body)
    character(*), intent(in) :: name
    procedure(test_case) :: body
    integer :: device
    device = gpushim_device_get()
    if (gpushim_gpu_available()) then
      call run_once("gpu")
      call gpushim_device_set(GPUSHIM_DEVICE_HOST)
    end if
    call run_once("host")
    call gpushim_device_set(device)
  contains
    subroutine run_once(place)
      character(*), intent(in) :: place
      integer(int64) :: before
      cases = cases + 1
      failed = .false.
      skipped = ""
      seed = 20270102
      before = bytes_in_use()
      call body()
      call gpushim_device_sync()
      call check(bytes_in_use() == before, "all memory is freed")
      if (failed) failed_cases = failed_cases + 1
      print "(a, 1x, i0, *(a))", trim(merge("not ok", "ok    ", failed)), cases, " ", name, " on the ", place, skipped
      flush (output_unit)
    end subroutine run_once
  end subroutine run

  subroutine finish_tests()
    print "(a, i0)", "1..", cases
    if (failed_cases > 0) error stop 1
  end subroutine finish_tests

  subroutine check(holds, claim)
    logical, intent(in) :: holds
    character(*), intent(in) :: claim
    if (holds) return
    failed = .true.
    print "(2a)", "# false: ", claim
  end subroutine check

  !> The last call gave this `stat`, and an `errmsg` that holds the text and starts the last error.
  subroutine check_failed(expected, text)
    integer, intent(in) :: expected
    character(*), intent(in) :: text
    call check(stat == expected, gpushim_status_name(stat) // " is " // gpushim_status_name(expected) // ": " // text)
    call check(index(errmsg, text) > 0, "'" // trim(errmsg) // "' holds '" // text // "'")
    call check(index(gpushim_last_error(), trim(errmsg)) == 1, "the last error is '" // trim(errmsg) // "'")
    errmsg = ""
  end subroutine check_failed

  !> Compiles a file beside the tests. False, and the case is skipped, if the device has no compiler here.
  logical function compiled(file, module, options)
    character(*), intent(in) :: file
    type(gpushim_module), intent(out) :: module
    character(*), intent(in), optional :: options(:)
    character(4096) :: folder
    integer :: status
    if (command_argument_count() > 1) then
      skipped = " # SKIP this run has no kernels"
      compiled = .false.
      return
    end if
    call get_command_argument(1, folder)
    call gpushim_module_compile_file(trim(folder) // "/" // file, module, options, status)
    compiled = status == GPUSHIM_OK
    if (status == GPUSHIM_ERROR_LIBRARY_MISSING) then
      skipped = " # SKIP the device has no kernel compiler"
    else
      call gpushim_check(status)
    end if
  end function compiled

  type(gpushim_kernel) function kernel_named(module, name) result(kernel)
    type(gpushim_module), intent(in) :: module
    character(*), intent(in) :: name
    call gpushim_module_get_kernel(module, name, kernel)
  end function kernel_named

  logical function on_gpu()
    on_gpu = gpushim_device_get_attribute(GPUSHIM_DEVICE_IS_GPU) == 1
  end function on_gpu

  !> From 0 to limit - 1, the same with every compiler.
  integer function random_below(limit)
    integer, intent(in) :: limit
    seed = mod(seed * 48271, 2147483647_int64)
    random_below = int(mod(seed, int(limit, int64)))
  end function random_below

  integer(int64) function bytes_in_use()
    type(gpushim_pool_info) :: pool
    pool = gpushim_pool_query()
    bytes_in_use = pool%in_use
  end function bytes_in_use

end module checks
