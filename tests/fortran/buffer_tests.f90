!> Allocating, assigning and freeing buffers, and memory by address.
module buffer_tests
  use, intrinsic :: iso_c_binding, only: c_associated, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use checks
  use gpushim
  implicit none (type, external)
  private
  public :: run_buffer_tests

contains

  subroutine run_buffer_tests()
    call run("sizes come in bytes, molds and counts", sizes)
    call run("assignment never leads to a double free", assignment)
    call run("fills and copies between buffers", fills)
    call run("the pool is trimmed and limited", pool)
    call run("the raw interfaces work beside the friendly ones", raw_calls)
  end subroutine run_buffer_tests

  subroutine sizes()
    complex(real64) :: z(3, 5)
    type(gpushim_buffer) :: x
    call x%allocate(mold=z(::2, :))
    call check(x%bytes() == 160, "a section as the mold")
    call x%allocate(8, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "allocated already")
    call check(x%bytes() == 160, "which loses nothing")
    call x%free()
    call x%allocate(mold=z, count=7_int64)
    call check(x%bytes() == 112, "a count of the mold's elements")
    call x%free()
    call x%allocate(stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "give either")
    call x%allocate(-8, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "negative")
    call x%allocate(mold=z, count=2_int64**60 + 1, stat=stat)
    call check(stat == GPUSHIM_ERROR_OUT_OF_MEMORY, "a size beyond 64 bits does not wrap round")
    call check(.not. c_associated(x%handle), "a failed allocation keeps no handle")
  end subroutine sizes

  subroutine assignment()
    type(gpushim_buffer) :: a, b, other
    integer :: got
    call a%allocate(mold=0)
    call a%fill(7)
    b = a
    call b%download(got)
    call check(got == 7, "both name the same memory")
    call b%ensure(400)
    call check(a%bytes() == 400, "also after growth")
    call a%free()
    call check(.not. b%allocated(), "both are unallocated")
    call other%allocate(mold=0)
    call other%fill(8)
    call b%download(got, stat=stat)
    call check(stat == GPUSHIM_ERROR_INVALID_HANDLE, "the second name cannot be used")
    a = b
    call b%free()
    call other%download(got)
    call check(got == 8, "freeing it spares the memory's next owner")
    call a%allocate(4)
    call check(a%allocated(), "and it can be allocated again")
    call a%free()
    call other%free()
  end subroutine assignment

  subroutine fills()
    real(real64) :: got(6)
    type(gpushim_buffer) :: a, b
    call a%allocate(mold=got)
    call b%allocate(mold=got)
    call a%fill(1.0, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "elements have 8 bytes, and the value has 4")
    call a%fill(1.0_real64)
    call a%fill(2.0_real64, first=2, last=3)
    call a%fill(3.0_real64, first=6)
    call a%fill(4.0_real64, first=5, last=4)
    call b%copy_from(a)
    call b%copy_from(a, offset=24, source_offset=40)
    call b%download(got)
    call check(all(got == [1, 2, 2, 3, 1, 3]), "the values")
    call a%fill(0.0_real64, last=7, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "pass the end")
    call a%free()
    call b%free()
  end subroutine fills

  subroutine pool()
    type(gpushim_pool_info) :: before, after
    type(gpushim_buffer) :: x
    before = gpushim_pool_query()
    call x%allocate(2**26)
    call x%free()
    call gpushim_pool_trim()
    call gpushim_pool_set_limit(12345)
    after = gpushim_pool_query()
    call check(after%peak >= 2**26 .and. after%idle < 2**26 .and. after%idle_limit == 12345, "the figures")
    call gpushim_pool_set_limit(before%idle_limit)
  end subroutine pool

  subroutine raw_calls()
    integer, target :: got(2)
    type(gpushim_buffer) :: x
    type(c_ptr) :: address
    call x%allocate(mold=got)
    call x%upload([3, 4])
    call gpushim_check(c_gpushim_buffer_address(x%handle, address))
    call gpushim_copy(c_loc(got), address, 8)
    call check(all(got == [3, 4]), "a handle serves both")
    call check(c_gpushim_buffer_size(x%handle) == GPUSHIM_ERROR_INVALID_VALUE, "an argument left out is NULL")
    call check(verify(gpushim_version(), "0123456789.") == 0, "the version")
    call x%free()
  end subroutine raw_calls

end module buffer_tests
