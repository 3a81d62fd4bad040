!> Arrays and sections of every type and rank, to and from buffers.
module transfer_tests
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: int8, int32, int64, real32, real64
  use checks
  use gpushim
  implicit none (type, external)
  private
  public :: run_transfer_tests

contains

  subroutine run_transfer_tests()
    call run("every type makes a round trip", every_type)
    call run("random sections are right both ways", random_sections)
    call run("sections of components and of rank 15", unusual_sections)
    call run("sections reach the library with no temporary", no_temporary)
    call run("what does not fit is refused", refusals)
    call run("asynchronous transfers of pinned arrays", pinned_arrays)
    call run("a mapped array is updated by sections", mapped_array)
    call run("copies between host sections and device pointers", pointer_copies)
  end subroutine run_transfer_tests

  subroutine every_type()
    integer(int8) :: bytes(5)
    integer(int32) :: scalar
    integer(int64) :: long(2, 2)
    real(real32) :: single(1, 3, 1)
    real(real64) :: double(3)
    complex(real32) :: pairs(2)
    complex(real64) :: wide_pairs(1, 1, 1, 2)
    type(gpushim_buffer) :: x
    call x%allocate(64)
    call x%upload(int([1, 2, 3, 4, -5], int8))
    call x%download(bytes)
    call check(all(bytes == [1, 2, 3, 4, -5]), "int8")
    call x%upload(77, first=16)
    call x%download(scalar, first=16_int64)
    call check(scalar == 77, "an int32 scalar in the last element")
    call x%upload(2_int64**40 + [1, 2, 3, 4])
    call x%download(long)
    call check(all([long] == 2_int64**40 + [1, 2, 3, 4]), "int64")
    call x%upload([0.5, 1.5, 2.5])
    call x%download(single)
    call check(all([single] == [0.5, 1.5, 2.5]), "real32")
    call x%upload([1, 2, 3] / 3.0_real64)
    call x%download(double(3:1:-1))
    call check(all(double == [3, 2, 1] / 3.0_real64), "real64, reversed")
    call x%upload([(1.0, 2.0), (3.0, 4.0)])
    call x%download(pairs)
    call check(all(pairs == [(1.0, 2.0), (3.0, 4.0)]), "complex32")
    call x%upload(cmplx([5, 6], [7, 8], real64))
    call x%download(wide_pairs)
    call check(all([wide_pairs] == cmplx([5, 6], [7, 8], real64)), "complex64")
    call x%free()
  end subroutine every_type

  subroutine random_sections()
    real(real64) :: u(-2:8, 0:6, 9), back(-2:8, 0:6, 9), expected(-2:8, 0:6, 9), flat(size(u))
    integer :: from(3), to(3), by(3), i, trial, n
    type(gpushim_buffer) :: x
    u = reshape([(real(i, real64), i = 1, size(u))], shape(u))
    call x%allocate(mold=u)
    do trial = 1, 300
      do i = 1, 3
        from(i) = lbound(u, i) + random_below(size(u, i))
        to(i) = lbound(u, i) + random_below(size(u, i))
        by(i) = sign(1 + random_below(3), to(i) - from(i))
        if (random_below(20) == 0) by(i) = -by(i)
      end do
      n = size(u(from(1):to(1):by(1), from(2):to(2):by(2), from(3):to(3):by(3)))
      call x%upload(u(from(1):to(1):by(1), from(2):to(2):by(2), from(3):to(3):by(3)))
      call x%download(flat(:n))
      call check(all(flat(:n) == [u(from(1):to(1):by(1), from(2):to(2):by(2), from(3):to(3):by(3))]), "the upload")
      back = 0
      expected = 0
      expected(from(1):to(1):by(1), from(2):to(2):by(2), from(3):to(3):by(3)) = &
        u(from(1):to(1):by(1), from(2):to(2):by(2), from(3):to(3):by(3))
      call x%download(back(from(1):to(1):by(1), from(2):to(2):by(2), from(3):to(3):by(3)))
      call check(all(back == expected), "the download writes the section and nothing else")
    end do
    call x%free()
  end subroutine random_sections

  subroutine unusual_sections()
    type :: particle
      integer :: id
      real(real64) :: mass
    end type particle
    type(particle) :: particles(3)
    complex(real64), target :: z(3)
    real(real64) :: parts(3)
    integer, allocatable :: deep(:, :, :, :, :, :, :, :, :, :, :, :, :, :, :), flat(:)
    integer :: i
    type(gpushim_buffer) :: x
    z = cmplx([1, 2, 3], [4, 5, 6], real64)
    call x%allocate(mold=z%im)
    call check(x%bytes() == 24, "room for the imaginary parts")
    ! gfortran 12 crashes on z%im itself as any assumed-rank argument.
    associate (imaginary => z%im)
      call x%upload(imaginary)
    end associate
    call x%download(parts)
    call check(all(parts == [4, 5, 6]), "z%im goes up")
    call x%download(z%re)
    call check(all(z == cmplx([4, 5, 6], [4, 5, 6], real64)), "z%re comes down")
    particles = particle(9, 0)
    call x%download(particles%mass)
    call check(all(particles%mass == [4, 5, 6]) .and. all(particles%id == 9), "a component comes down")
    call x%upload(parts([3, 1, 2]))
    call x%download(parts)
    call check(all(parts == [6, 4, 5]), "a vector subscript goes up")

    allocate (deep(3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2), flat(2**15))
    deep(:, :, :, :, :, :, :, :, :, :, :, :, :, :, :) = reshape([(i, i = 1, size(deep))], shape(deep))
    call x%ensure(mold=flat)
    call x%upload(deep(::2, :, :, :, :, :, :, 2:1:-1, :, :, :, :, :, :, 2:1:-1))
    call x%download(flat)
    call check(all(flat == [deep(::2, :, :, :, :, :, :, 2:1:-1, :, :, :, :, :, :, 2:1:-1)]), "rank 15")
    call x%free()
  end subroutine unusual_sections

  !> Only a section's own addresses lie within the mapped array; those of a temporary would be refused.
  subroutine no_temporary()
    real(real64), target :: u(4, 3, 2)
    type(gpushim_buffer) :: x
    u = 1
    call x%map(u)
    call x%update_device(u(1:2, :, :), stat=stat)
    call check(stat == GPUSHIM_OK, "u(1:2, :, :)")
    call x%update_host(u(4:1:-1, 2, 2), stat=stat)
    call check(stat == GPUSHIM_OK, "u(4:1:-1, 2, 2)")
    call x%update_device(u + 1, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "not part of")
    call x%free()
  end subroutine no_temporary

  subroutine refusals()
    integer :: values(6)
    type(gpushim_buffer) :: x
    values = 5
    call x%upload(values, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "not allocated")
    call x%allocate(mold=0, count=5)
    call x%fill(1)
    call x%upload(values, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "24 bytes")
    call x%download(values(::2), first=4, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "offset 12")
    call x%upload(values(:1), first=0, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "starts at 0")
    call x%upload(values(:1), first=2_int64**62 + 1, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "pass the end")
    call x%upload(values(:1), first=1.0, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "'first' is not an integer")
    call copy_assumed_size(values)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "assumed size")
    call check(all(values == 5), "the array is as it was")
    call x%download(values(:5))
    call check(all(values(:5) == 1), "the buffer is as it was")
    call x%free()
  contains
    subroutine copy_assumed_size(array)
      integer, intent(in) :: array(2, *)
      call gpushim_copy(values, array, stat=stat, errmsg=errmsg)
    end subroutine copy_assumed_size
  end subroutine refusals

  subroutine pinned_arrays()
    real(real32), pointer, contiguous :: there(:, :), back(:, :)
    real(real32), pointer :: empty(:)
    real(real32), allocatable, target :: own(:)
    type(gpushim_pointer_info) :: info
    type(gpushim_stream) :: stream
    type(gpushim_buffer) :: x
    integer :: i
    call gpushim_stream_create(stream)
    call gpushim_pinned_malloc(there, [6, 4], lower=[0, -1])
    call gpushim_pinned_malloc(back, [3_int64, 4_int64])
    call check(all(lbound(there) == [0, -1]) .and. all(ubound(there) == [5, 2]), "the bounds")
    info = gpushim_pointer_query(c_loc(there))
    call check(info%kind == GPUSHIM_MEMORY_PINNED, "it is pinned")
    there = reshape([(real(i), i = 1, 24)], shape(there))
    call x%allocate(mold=back, stream=stream)
    call x%upload_async(there(::2, :), stream=stream)
    call x%download_async(back, stream=stream)
    call gpushim_stream_sync(stream)
    call check(all(back == there(::2, :)), "the values")
    call x%free(stream)
    call gpushim_pinned_free(there)
    call gpushim_pinned_free(back)
    call check(.not. associated(there), "freeing nullifies")
    call gpushim_pinned_malloc(there, [6], stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "'shape' has size 1, and the rank is 2")
    call gpushim_pinned_malloc(empty, [0])
    call check(associated(empty) .and. size(empty) == 0, "an empty array")
    call gpushim_pinned_free(empty)

    allocate (own(5000))
    call gpushim_pinned_register(own(::2), stat, errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "not contiguous")
    call gpushim_pinned_register(own)
    info = gpushim_pointer_query(c_loc(own))
    call check(info%kind == GPUSHIM_MEMORY_PINNED, "a registered array is pinned")
    call gpushim_pinned_unregister(own)
    call gpushim_stream_destroy(stream)
  end subroutine pinned_arrays

  subroutine mapped_array()
    integer, target :: u(0:5, 4)
    integer :: mirror(0:5, 4)
    integer(int64) :: before
    type(gpushim_buffer) :: x
    u = 1
    before = bytes_in_use()
    call x%map(u(::2, :), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "not contiguous")
    call x%map(u)
    call check(bytes_in_use() > before .eqv. gpushim_device_get_attribute(GPUSHIM_DEVICE_IS_GPU) == 1, &
      "only a GPU holds a second copy")
    call x%upload(u)
    call x%upload(u(5:0:-1, :), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "use update_device")
    u(4:5, 2:) = 2
    call x%update_device(u(4:5, 2:))
    call x%download(mirror)
    call check(all(mirror == u), "the section went to its own place")
    call x%fill(3, first=7, last=12)
    call x%update_host(u(:, 2))
    mirror(:, 2) = 3
    call check(all(u == mirror), "and came from it")
    call x%free()
  end subroutine mapped_array

  subroutine pointer_copies()
    real(real64), pointer :: device(:, :, :), flat(:)
    real(real64) :: inner(3, 2, 2), whole(0:4, 0:3, 2), expected(0:4, 0:3, 2)
    type(gpushim_buffer) :: x
    integer :: i
    inner = reshape([(real(i, real64), i = 1, size(inner))], shape(inner))
    call x%allocate(mold=whole)
    call x%zero()
    call x%pointer(device, shape(whole), lower=lbound(whole))
    call gpushim_copy(device(1:3, 1:2, :), inner)
    call gpushim_copy(device(0, :, :), device(3, :, :))
    call x%download(whole)
    expected = 0
    expected(1:3, 1:2, :) = inner
    expected(0, :, :) = expected(3, :, :)
    call check(all(whole == expected), "the interior and a periodic face")
    call gpushim_copy(device(1:2, 1:3, :), inner, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "differ in shape")
    call x%pointer(flat, first=11)
    call check(size(flat) == 30, "rank 1 takes the rest")
    call x%pointer(device, [5, 4, 3], stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "480 bytes")
    call x%pointer(device, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "only a field")
    call x%free()
  end subroutine pointer_copies

end module transfer_tests
