!> Compiling, arguments and launches.
module launch_tests
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_float, c_int
  use, intrinsic :: iso_fortran_env, only: int8, int16, int64, real64
  use checks
  use gpushim
  implicit none (type, external)
  private
  public :: run_launch_tests

  type(gpushim_dim3), parameter :: one = gpushim_dim3(1)

  type, bind(C) :: body
    integer(c_int) :: id
    real(c_double) :: position(3)
    real(c_float) :: mass
  end type body

contains

  subroutine run_launch_tests()
    call run("grids cover their extents", grids)
    call run("every kind of argument arrives", every_kind)
    call run("32 arguments, and more appended", many_arguments)
    call run("wrong arguments are refused", wrong_arguments)
    call run("strings may have trailing blanks", strings)
    call run("variables and shared memory", variables)
    call run("batches give what plain launches give", batches)
    call run("the tuner spares the data", tuner)
  end subroutine run_launch_tests

  subroutine grids()
    call check(same(gpushim_dim3(4), [4, 1, 1]), "y and z default to 1")
    call check(same(gpushim_grid(1000, gpushim_dim3(256)), [4, 1, 1]), "a count")
    call check(same(gpushim_grid([64, 9, 3], gpushim_dim3(32, 8)), [2, 2, 3]), "a shape")
    call check(same(gpushim_grid(2_int64**33, gpushim_dim3(256)), [2**25, 1, 1]), "a 64-bit count")
    call check(same(gpushim_grid([5, 0, 0], gpushim_dim3(4)), [0, 0, 0]), "an empty shape")
    call check(same(gpushim_grid(2_int64**32 + 1, one), [-1, 1, 1]), "too many blocks do not wrap round")
  contains
    logical function same(grid, expected)
      type(gpushim_dim3), intent(in) :: grid
      integer, intent(in) :: expected(3)
      same = all([grid%x, grid%y, grid%z] == expected)
    end function same
  end subroutine grids

  subroutine every_kind()
    type(gpushim_module) :: kernels
    type(gpushim_buffer) :: out
    real(real64) :: got(15)
    if (.not. compiled("kernels.cu", kernels)) return
    call out%allocate(mold=got)
    call gpushim_launch(kernel_named(kernels, "every_kind"), one, one, gpushim_args(gpushim_pointer(out%address()), &
      -1_int8, .true., -300_int16, (1.5, 2.5), -70000, (3.5_real64, 4.5_real64), .false._c_bool, -2_int64**40, -5.5, &
      gpushim_struct(body(6, [7, 8, 9], 10.5)), 0.1_real64))
    call out%download(got)
    call check(all(got == [real(real64) :: -1, 1, -300, 1.5, 2.5, -70000, 3.5, 4.5, 0, -2_int64**40, -5.5, 6, 9, 10.5, &
      0.1_real64]), "the values")
    call out%free()
    call gpushim_module_unload(kernels)
  end subroutine every_kind

  subroutine many_arguments()
    character(*), parameter :: short = "list<int" // repeat(",int", 30) // ">", long = "list<int" // &
      repeat(",int", 126) // ">"
    type(gpushim_module) :: kernels
    type(gpushim_kernel_args) :: args, copy
    type(gpushim_buffer) :: out
    integer :: got(127), i
    if (.not. compiled("kernels.cu", kernels, [character(600) :: "--kernel=" // short, "--kernel=" // long])) return
    call out%allocate(mold=got)
    args = gpushim_args(out, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, &
      25, 26, 27, 28, 29, 30, 31)
    copy = args
    call args%append(gpushim_args(32, 33))
    do i = 34, 127
      call args%append(i)
    end do
    call gpushim_launch(kernel_named(kernels, long), one, one, args)
    call out%download(got)
    call check(all(got == [(i, i = 1, 127)]), "128 arguments")
    call out%zero()
    call gpushim_launch(kernel_named(kernels, short), one, one, copy)
    call out%download(got)
    call check(all(got == [(i, i = 1, 31), (0, i = 32, 127)]), "a copy of a pack is its own")
    call gpushim_launch(kernel_named(kernels, long), one, one, gpushim_args(args, 128), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "more than 128")
    call out%free()
    call gpushim_module_unload(kernels)
  end subroutine many_arguments

  subroutine wrong_arguments()
    type(gpushim_module) :: kernels
    type(gpushim_kernel) :: axpy
    type(gpushim_buffer) :: x, unallocated
    if (.not. compiled("kernels.cu", kernels)) return
    axpy = kernel_named(kernels, "axpy")
    call x%allocate(8)
    call gpushim_launch(axpy, one, one, gpushim_args(1, 2.0, x, x), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument 2 of kernel axpy is a 4-byte float")
    call gpushim_launch(axpy, one, one, gpushim_args(1, 2.0_real64, x), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "takes 4 arguments")
    call gpushim_launch(axpy, one, one, gpushim_args(1, 2.0_real64, one, x), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "wrap a c_ptr in gpushim_pointer()")
    call gpushim_launch(axpy, one, one, gpushim_args("1", 2.0_real64, x, x), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument 1 is of a type")
    call gpushim_launch(axpy, one, one, gpushim_args(1, 2.0_real64, x, unallocated), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "argument 4 is a buffer that is not allocated")
    call gpushim_launch(axpy, gpushim_grid(2_int64**32 + 1, one), one, gpushim_args(1, 2.0_real64, x, x), stat=stat, &
      errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_LAUNCH, "beyond the limit")
    call x%free()
    call gpushim_module_unload(kernels)
  end subroutine wrong_arguments

  subroutine strings()
    character(40) :: name, options(3)
    character(8) :: brief
    type(gpushim_module) :: kernels
    type(gpushim_kernel) :: kernel
    type(gpushim_buffer) :: x
    real(real64) :: y
    options = [character(40) :: "", " -DOFFSET=(40 + 2)", "--std=c++17"]
    if (.not. compiled("kernels.cu", kernels, options)) return
    name = "axpy"
    errmsg = "untouched"
    call gpushim_module_get_kernel(kernels, name, kernel, stat, errmsg)
    call check(stat == GPUSHIM_OK .and. errmsg == "untouched", "success leaves errmsg alone")
    call x%allocate(mold=y)
    call x%zero()
    call gpushim_launch(kernel, one, one, gpushim_args(1, 0.0_real64, x, x))
    call x%download(y)
    call check(y == 42, "the option arrived")
    call x%free()
    call gpushim_module_get_kernel(kernels, "missing", kernel, stat, brief)
    call check(stat == GPUSHIM_ERROR_NOT_FOUND .and. brief == "gpushim_", "a short errmsg gets the start")
    call gpushim_module_unload(kernels)
    call gpushim_module_compile("__global__ void k() { undeclared = 1; }   ", kernels, stat=stat)
    call check(stat == GPUSHIM_ERROR_COMPILE_FAILED, "a mistake does not compile")
    call check(index(gpushim_last_error(), "undeclared") > 0, "the last error has the log")
    call gpushim_module_load_file("no such file   ", kernels, stat, errmsg)
    call check_failed(GPUSHIM_ERROR_FILE, "no such file")
    call gpushim_module_load([1_int8, 2_int8], kernels, stat)
    call check(stat == GPUSHIM_ERROR_INVALID_IMAGE, "two bytes are no image")
    call gpushim_module_load("some text", kernels, stat)
    call check(stat == GPUSHIM_ERROR_INVALID_IMAGE, "nor is any text")
  end subroutine strings

  subroutine variables()
    type(gpushim_module) :: kernels
    type(gpushim_buffer) :: x
    real(real64) :: got(4)
    integer :: counter, values(64), i
    integer(int64) :: bytes
    if (.not. compiled("kernels.cu", kernels)) return
    call gpushim_module_get_global(kernels, "weights", bytes=bytes)
    call check(bytes == 32, "the size of a variable")
    call gpushim_module_upload(kernels, "weights", real([1, 2, 3, 4, 5], real64), stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_OUT_OF_RANGE, "the array has 40 bytes, and the variable weights has 32")
    call gpushim_module_upload(kernels, "weights", real([1, 2, 3, 4], real64))
    call x%allocate(mold=values)
    call gpushim_launch(kernel_named(kernels, "weigh"), one, gpushim_dim3(4), gpushim_args(x))
    call x%download(got)
    call check(all(got == [10, 20, 30, 40]), "a __constant__ array")
    call gpushim_launch(kernel_named(kernels, "count"), one, one)
    call gpushim_launch(kernel_named(kernels, "count"), one, one, gpushim_args())
    call gpushim_module_download(kernels, "counter", counter)
    call check(counter == 2, "a __device__ variable, and launches with no arguments")
    call x%upload([(i, i = 1, 64)])
    call gpushim_launch(kernel_named(kernels, "reverse"), one, gpushim_dim3(64), gpushim_args(x), shared_bytes=256)
    call x%download(values)
    call check(all(values == [(i, i = 64, 1, -1)]), "dynamic shared memory")
    call x%free()
    call gpushim_module_unload(kernels)
  end subroutine variables

  subroutine batches()
    type(gpushim_module) :: kernels
    type(gpushim_stream) :: stream
    type(gpushim_buffer) :: x, y
    real(real64) :: got
    integer :: step, i
    call gpushim_batch_end(stat=stat, errmsg=errmsg)
    call check_failed(GPUSHIM_ERROR_INVALID_STATE, "gpushim_batch_end")
    if (.not. compiled("kernels.cu", kernels)) return
    call gpushim_stream_create(stream)
    call gpushim_batch_allow_shared(stream, .true.)
    call x%allocate(mold=got)
    call y%allocate(mold=got)
    call y%zero()
    do step = 1, 6
      call gpushim_batch_begin(stream)
      call x%fill(real(step, real64), stream=stream)
      do i = 1, 20
        call gpushim_launch(kernel_named(kernels, "axpy"), one, one, gpushim_args(1, real(i, real64), x, y), &
          stream=stream)
      end do
      if (step == 5) call gpushim_batch_flush(stream)
      call gpushim_batch_end(stream)
    end do
    call y%download(got)
    call check(got == 21 * 210, "the sum of all steps")
    call x%free()
    call y%free()
    call gpushim_stream_destroy(stream)
    call gpushim_module_unload(kernels)
  end subroutine batches

  subroutine tuner()
    type(gpushim_shape) :: shapes(2)
    type(gpushim_module) :: kernels
    type(gpushim_buffer) :: x
    real(real64) :: got(4096), milliseconds(2)
    integer :: fastest
    if (.not. compiled("kernels.cu", kernels)) return
    shapes = [gpushim_shape(gpushim_dim3(2), gpushim_dim3(2048)), gpushim_shape(gpushim_dim3(16), gpushim_dim3(256))]
    call x%allocate(mold=got)
    call x%fill(1.0_real64)
    call gpushim_kernel_tune(kernel_named(kernels, "axpy"), shapes, gpushim_args(size(got), 2.0_real64, x, x), &
      fastest, milliseconds)
    call check(fastest == 2 .and. milliseconds(1) < 0 .and. milliseconds(2) > 0, "only the second shape is possible")
    call x%download(got)
    call check(all(got == 1), "the data is as it was")
    call x%free()
    call gpushim_module_unload(kernels)
  end subroutine tuner

end module launch_tests
