!> What the GPU layers of dtFFT, DBCSR, LEAP, SELF and x3d2 do, in the way that docs/porting.md maps them.
module code_tests
  use, intrinsic :: iso_c_binding, only: c_associated, c_funptr, c_loc, c_ptr, c_sizeof
  use, intrinsic :: iso_fortran_env, only: int8, int64, real32, real64
  use checks
  use gpushim
  implicit none (type, external)
  private
  public :: run_code_tests

contains

  subroutine run_code_tests()
    call run("dtFFT: the driver, ranges, limits and native handles", dtfft_driver)
    call run("dtFFT: templated transposes, timed over block shapes", dtfft_transposes)
    call run("DBCSR: sizes, growth, views and zeroing", dbcsr_memory)
    call run("DBCSR: streams, events and pinned copies", dbcsr_streams)
    call run("DBCSR: compiling from many threads", dbcsr_threads)
    call run("LEAP: devices and managed memory", leap)
    call run("SELF: addresses and a growing work buffer", self)
    call run("x3d2: the pool of fields", x3d2_pool)
    call run("x3d2: a kernel along a direction", x3d2_kernel)
  end subroutine run_code_tests

  subroutine dtfft_driver()
    character(200) :: reason
    type(gpushim_stream) :: theirs, wrapped
    type(c_funptr) :: symbol
    call gpushim_load()
    call gpushim_range_push("plan   ")
    call gpushim_range_pop()
    call gpushim_range_pop(stat, errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "gpushim_range_pop")
    if (gpushim_gpu_available()) then
      call check(gpushim_backend_status(gpushim_backend_get()) == GPUSHIM_OK, "the driver is in use")
      symbol = gpushim_backend_symbol("noSuchFunction", stat, errmsg)
      call check_failed(GPUSHIM_ERROR_SYMBOL_MISSING, "noSuchFunction")
      call check(.not. c_associated(symbol), "a missing symbol is null")
    else
      stat = gpushim_backend_status(GPUSHIM_BACKEND_CUDA, reason)
      call check(stat /= GPUSHIM_OK .and. reason /= "", "CUDA was passed over for a reason")
    end if
    call check(gpushim_device_get_attribute(GPUSHIM_DEVICE_MAX_THREADS_PER_BLOCK) == 1024, "the block limit")
    call check(gpushim_device_get_attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES) >= 49152, "the shared memory limit")
    call check(c_associated(gpushim_device_native()) .eqv. on_gpu(), "a GPU has a context")
    call gpushim_stream_create(theirs)
    call gpushim_stream_wrap(gpushim_stream_native(theirs), wrapped)
    call check(c_associated(gpushim_stream_native(wrapped), gpushim_stream_native(theirs)) .eqv. on_gpu(), &
      "a foreign stream keeps its native handle")
    call gpushim_stream_sync(wrapped)
    call gpushim_stream_destroy(wrapped)
    call gpushim_stream_destroy(theirs)
  end subroutine dtfft_driver

  subroutine dtfft_transposes()
    integer, parameter :: nx = 37, ny = 21, nz = 2, tiles(2) = [16, 32]
    character(*), parameter :: names(2) = ["transpose<double2, 16>", "transpose<double2, 32>"]
    complex(real64), target :: before(nx, ny, nz), after(ny, nx, nz)
    type(gpushim_module) :: kernels
    type(gpushim_stream) :: stream
    type(gpushim_event) :: started, stopped
    type(gpushim_buffer) :: lists(3)
    type(gpushim_kernel_args) :: args
    type(c_ptr) :: source, target
    integer :: i, variant
    if (.not. compiled("codes.cu", kernels, "--kernel=" // names)) return
    before = reshape([(cmplx(i, -i, real64), i = 1, size(before))], shape(before))
    call gpushim_stream_create(stream)
    call gpushim_event_create(started)
    call gpushim_event_create(stopped)
    call gpushim_malloc(c_sizeof(before), source, stream)
    call gpushim_malloc(c_sizeof(before), target, stream)
    call gpushim_copy_async(source, c_loc(before), c_sizeof(before), stream)
    args = gpushim_args(gpushim_pointer(target), gpushim_pointer(source), nx, ny, nz, nx * ny, ny)
    do i = 1, size(lists)
      call lists(i)%allocate(mold=0, count=nz)
      call args%append(lists(i))
    end do
    call lists(1)%upload([0, 1])
    call lists(2)%upload([0, nx * ny])
    call lists(3)%fill(1)
    do variant = 1, size(names)
      call gpushim_fill(target, (0.0_real64, 0.0_real64), size(after), stream)
      call gpushim_event_record(started, stream)
      call gpushim_launch(kernel_named(kernels, names(variant)), &
        gpushim_grid(shape(before), gpushim_dim3(tiles(variant), tiles(variant))), gpushim_dim3(tiles(variant), 8), &
        args, stream=stream)
      call gpushim_event_record(stopped, stream)
      call check(gpushim_event_elapsed(started, stopped) > 0, "the launch took time")
      call gpushim_copy(c_loc(after), target, c_sizeof(after), stream)
      call check(all(after == reshape(before, shape(after), order=[2, 1, 3])), names(variant))
    end do
    do i = 1, size(lists)
      call lists(i)%free()
    end do
    call gpushim_free(source, stream)
    call gpushim_free(target, stream)
    call gpushim_event_destroy(started)
    call gpushim_event_destroy(stopped)
    call gpushim_stream_destroy(stream)
    call gpushim_module_unload(kernels)
  end subroutine dtfft_transposes

  subroutine dbcsr_memory()
    integer(int8) :: got(8)
    integer(int64) :: free_bytes, total_bytes
    type(gpushim_buffer) :: memory, part
    call check(.not. memory%allocated() .and. memory%bytes() == 0, "it starts unallocated")
    call memory%allocate(0)
    call check(memory%allocated() .and. memory%bytes() == 0, "a size of 0 is allocated")
    call memory%ensure(4, discard=.true.)
    call memory%upload(int([1, 2, 3, 4], int8))
    call memory%ensure(8, zero_tail=.true.)
    call memory%ensure(2)
    call memory%download(got)
    call check(all(got == [1, 2, 3, 4, 0, 0, 0, 0]), "growth keeps and pads, and it never shrinks")
    call part%view(memory, offset=5, bytes=4, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "pass the end")
    call part%view(memory, offset=5, bytes=2)
    call part%fill(9_int8)
    call memory%zero(first_byte=2, last_byte=3)
    call memory%download(got)
    call check(all(got == [1, 0, 0, 4, 0, 9, 9, 0]), "a view, and a range with its last byte")
    call memory%ensure(1000)
    call check(.not. part%allocated(), "growth ends a view")
    call part%free()
    call memory%free()
    call memory%download(got, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "not allocated")
    call gpushim_device_memory(free_bytes, total_bytes)
    call check(0 < free_bytes .and. free_bytes <= total_bytes, "free and total memory")
  end subroutine dbcsr_memory

  subroutine dbcsr_streams()
    complex(real32), pointer :: there(:, :), back(:, :)
    type(gpushim_stream) :: urgent, other
    type(gpushim_event) :: uploaded
    type(gpushim_buffer) :: memory
    call gpushim_stream_create(urgent, name="priority   ", priority=-1)
    call gpushim_stream_create(other, non_blocking=.true.)
    call check(gpushim_stream_name(urgent) // "." == "priority.", "the name, without its blanks")
    call check(gpushim_stream_priority(urgent) <= gpushim_stream_priority(other), "the priorities")
    call gpushim_event_create(uploaded, no_timing=.true.)
    call gpushim_pinned_malloc(there, [300, 200])
    call gpushim_pinned_malloc(back, shape(there))
    there = (1, 2)
    call memory%allocate(mold=there)
    call memory%upload_async(there, stream=urgent)
    call memory%zero(last_byte=8 * 300, stream=urgent)
    call gpushim_event_record(uploaded, urgent)
    call gpushim_stream_wait(other, uploaded)
    call memory%download_async(back, stream=other)
    call gpushim_stream_sync(other)
    call check(gpushim_event_query(uploaded), "the event is done")
    call check(gpushim_stream_query(other), "the stream is done")
    call check(all(back(:, 1) == 0) .and. all(back(:, 2:) == (1, 2)), "the streams were ordered")
    call memory%free()
    call gpushim_pinned_free(there)
    call gpushim_pinned_free(back)
    call gpushim_event_destroy(uploaded)
    call gpushim_stream_destroy(urgent)
    call gpushim_stream_destroy(other)
  end subroutine dbcsr_streams

  subroutine dbcsr_threads()
    type(gpushim_module) :: kernels
    logical :: right(4)
    integer :: device, m
    if (.not. compiled("codes.cu", kernels)) return
    call gpushim_module_unload(kernels)
    device = gpushim_device_get()
    !$omp parallel do num_threads(size(right))
    do m = 1, size(right)
      call gpushim_device_set(device)
      right(m) = multiplies(m + 1)
    end do
    call check(all(right), "each thread's own kernel")
  end subroutine dbcsr_threads

  logical function multiplies(m)
    integer, intent(in) :: m
    real(real64) :: blocks(m, m, 2), got(m, m)
    character(20) :: name
    type(gpushim_module) :: kernels
    type(gpushim_buffer) :: a, c
    integer :: i
    name = "multiply<" // achar(iachar("0") + m) // ">"
    multiplies = compiled("codes.cu", kernels, ["--kernel=" // name])
    blocks = reshape([(real(i, real64), i = 1, size(blocks))], shape(blocks))
    call a%allocate(mold=blocks)
    call a%upload(blocks)
    call c%ensure(mold=got, zero_all=.true.)
    call gpushim_launch(kernel_named(kernels, name), gpushim_dim3(2), gpushim_dim3(m, m), gpushim_args(a, a, c))
    call c%download(got)
    multiplies = all(got == matmul(blocks(:, :, 1), blocks(:, :, 1)) + matmul(blocks(:, :, 2), blocks(:, :, 2)))
    call a%free()
    call c%free()
    call gpushim_module_unload(kernels)
  end function multiplies

  subroutine leap()
    real(real64), pointer :: values(:, :)
    type(gpushim_module) :: kernels
    type(gpushim_stream) :: stream
    call check(gpushim_device_count() >= 1, "there is a device")
    call check(index(gpushim_device_summary(), gpushim_device_name()) > 0, "the summary names it")
    call check(gpushim_device_get_attribute(GPUSHIM_DEVICE_MANAGED_MEMORY, device=0) == 1, "it has managed memory")
    call gpushim_managed_malloc(values, [2, 2], attach=GPUSHIM_ATTACH_SINGLE, stat=stat)
    call check(stat == GPUSHIM_ERROR_INVALID_VALUE, "single needs a stream")
    if (.not. compiled("codes.cu", kernels)) return
    call gpushim_managed_malloc(values, [2, 2], attach=GPUSHIM_ATTACH_HOST)
    values = reshape([1, 4, 9, 16], [2, 2])
    call gpushim_stream_create(stream)
    call gpushim_managed_attach(values, GPUSHIM_ATTACH_SINGLE, stream)
    call gpushim_managed_prefetch(values, stream=stream)
    call gpushim_launch(kernel_named(kernels, "root"), gpushim_dim3(1), gpushim_dim3(4), &
      gpushim_args(gpushim_pointer(c_loc(values))), stream=stream)
    call gpushim_stream_sync(stream)
    call check(all([values] == [1, 2, 3, 4]), "the CPU reads what the kernel wrote")
    call gpushim_managed_free(values)
    call gpushim_stream_destroy(stream)
    call gpushim_module_unload(kernels)
  end subroutine leap

  subroutine self()
    integer, target :: got(4)
    integer, pointer :: for_mpi(:)
    type(gpushim_buffer) :: work
    type(c_ptr) :: address
    call gpushim_device_set(gpushim_device_count(), stat, errmsg)
    call check_failed(GPUSHIM_ERROR_NO_DEVICE, "gpushim_device_set")
    call check(len(gpushim_device_name(99, stat, errmsg)) == 0, "a query that fails gives no text")
    call check_failed(GPUSHIM_ERROR_NO_DEVICE, "gpushim_device_name")
    call check(len(gpushim_module_log(gpushim_module(), stat, errmsg)) == 0, "a module that is none has no log")
    call check_failed(GPUSHIM_ERROR_INVALID_HANDLE, "gpushim_module_log")
    call gpushim_malloc(16, address, stat=stat)
    call gpushim_check(stat)
    call gpushim_fill(address, 1_int8, 16)
    call gpushim_copy(c_loc(got), address, 16_int64)
    call check(all(got == int(z"01010101")), "a memset")
    call gpushim_free(address)
    call gpushim_free(address, stat=stat)
    call check(stat == GPUSHIM_ERROR_INVALID_POINTER, "a second free is an error")

    call work%ensure(16, zero_all=.true.)
    call work%fill(5)
    call work%ensure(8, zero_all=.true.)
    call work%download(got)
    call check(all(got == [0, 0, 5, 5]), "it keeps its high-water mark and zeroes what was asked for")
    call work%pointer(for_mpi)
    call check(c_associated(c_loc(for_mpi), work%address()), "MPI gets the device address")
    call work%free()
  end subroutine self

  subroutine x3d2_pool()
    type(gpushim_field_pool) :: pool
    type(gpushim_field_pool_info) :: info
    type(gpushim_field) :: u, v, w
    integer :: width
    width = merge(32, 16, on_gpu())
    call pool%create([20, 50, 3], mold=0.0_real64)
    info = pool%query()
    call check(info%width == width .and. all(info%padded == [32, 64, 3]), "the padding")
    call pool%get(u, GPUSHIM_DIRECTION_X, location=1110)
    call pool%get(v, GPUSHIM_DIRECTION_Y)
    call pool%get(w)
    call check(all([u%id(), v%id(), w%id(), u%location()] == [1, 2, 3, 1110]), "ids count from 1")
    call check(all(u%shape() == [width, 32, 64 * 3 / width]), "the shape along X")
    call check(all(v%shape() == [width, 64, 32 * 3 / width]), "the shape along Y")
    call check(all(w%shape() == [32, 64, 3]), "the Cartesian shape")
    call w%set_direction(GPUSHIM_DIRECTION_Z)
    call check(all(w%shape() == [width, 3, 32 * 64 / width]), "the shape along Z")
    call w%set_shape([20, 50, 3])
    call w%set_location(7)
    call check(all([w%shape()] == [20, 50, 3]), "any shape that fits")
    call check(all([w%direction(), w%location()] == [GPUSHIM_DIRECTION_Z, 7]), "its direction and location")
    call w%fill(0.0, stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_VALUE, "elements have 8 bytes")
    call w%free(stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "is a field")
    call check(size(pool%free_ids()) == 0, "none is free")
    call u%release()
    call w%release()
    call check(all(pool%free_ids() == [3, 1]), "the free blocks")
    call w%release(stat=stat)
    call check(stat == GPUSHIM_ERROR_INVALID_HANDLE, "a second release is an error")
    call pool%get(u)
    call check(u%id() == 3, "the last one released is the next one lent")
    call pool%destroy()
    call check(.not. v%allocated(), "destroying the pool ends its fields")
  end subroutine x3d2_pool

  subroutine x3d2_kernel()
    real(real64), pointer :: view(:, :, :)
    real(real64) :: line(64)
    type(gpushim_module) :: kernels
    type(gpushim_field_pool) :: pool
    type(gpushim_field) :: u
    integer :: j
    if (.not. compiled("codes.cu", kernels)) return
    call pool%create([32, 64, 3], mold=line)
    call pool%get(u, GPUSHIM_DIRECTION_Y)
    call u%fill(0.5_real64)
    call u%pointer(view)
    call check(all(shape(view) == u%shape()), "the pointer has the field's shape")
    call gpushim_launch(kernel_named(kernels, "running_sum"), gpushim_dim3(size(view, 3)), &
      gpushim_dim3(size(view, 1)), gpushim_args(size(view, 2, int64), u))
    call gpushim_copy(line, view(size(view, 1), :, size(view, 3)))
    call check(all(line == [(0.5_real64 * j, j = 1, 64)]), "the last line")
    call pool%destroy()
    call gpushim_module_unload(kernels)
  end subroutine x3d2_kernel

end module code_tests
