!> The rows of code_rows.cpp, as a Fortran program would write them.
module code_rows
  use, intrinsic :: iso_fortran_env, only: int8, int16, int64, real32, real64
  use fixture
  use gpushim
  implicit none (type, external)
  private
  public :: code_row

contains

  subroutine use_module(module)
    type(gpushim_module), intent(inout) :: module
    type(gpushim_kernel) :: kernel
    call gpushim_module_get_kernel(module, "axpy", kernel)
    call gpushim_module_unload(module)
  end subroutine use_module

  logical function code_row(name, times, answer) result(found)
    character(*), intent(in) :: name
    integer, intent(in) :: times
    integer(int64), intent(inout) :: answer
    type(gpushim_dim3), parameter :: grid = gpushim_dim3(16), threads = gpushim_dim3(256)
    type(gpushim_module) :: kernels, other
    type(gpushim_kernel) :: axpy, mixed, kernel
    character(:), pointer :: source, source_path, image_path
    integer :: i, launch, fastest
    kernels%handle = c%module
    axpy%handle = c%axpy
    mixed%handle = c%mixed
    source => text_at(c%source, c%source_bytes)
    source_path => text_at(c%source_path, c%source_path_bytes)
    image_path => text_at(c%image_path, c%image_path_bytes)
    found = .true.
    select case (name)
    case ("module_compile module_unload")
      do i = 1, times
        call gpushim_module_compile(source, other)
        call use_module(other)
      end do
    case ("module_compile_file module_unload")
      do i = 1, times
        call gpushim_module_compile_file(source_path, other)
        call use_module(other)
      end do
    case ("module_load module_unload")
      do i = 1, times
        call gpushim_module_load(c%image, c%image_bytes, other)
        call use_module(other)
      end do
    case ("module_load_file module_unload")
      do i = 1, times
        call gpushim_module_load_file(image_path, other)
        call use_module(other)
      end do
    case ("module_log")
      do i = 1, times
        answer = len(gpushim_module_log(kernels))
      end do
    case ("module_get_kernel")
      do i = 1, times
        call gpushim_module_get_kernel(kernels, "axpy", kernel)
        answer = same(kernel%handle, c%axpy)
      end do
    case ("module_get_global")
      do i = 1, times
        call gpushim_module_get_global(kernels, "table", bytes=answer)
      end do
    case ("kernel_get_attribute")
      do i = 1, times
        answer = gpushim_kernel_get_attribute(axpy, GPUSHIM_KERNEL_REGISTERS)
      end do
    case ("kernel_suggest_block")
      do i = 1, times
        answer = gpushim_kernel_suggest_block(axpy)
      end do
    case ("kernel_native")
      do i = 1, times
        answer = same(gpushim_kernel_native(axpy), c%native_axpy)
      end do
    case ("args_init args_i32 args_f32 args_ptr launch")
      do i = 1, times
        call gpushim_launch(axpy, grid, threads, gpushim_args(4096, 1.0_real32, x, y), stream=stream)
      end do
    case ("args_bool args_i8 args_i16 args_i64 args_f64 args_struct args_buffer launch")
      do i = 1, times
        call gpushim_launch(mixed, gpushim_dim3(1), gpushim_dim3(1), &
          gpushim_args(.true., 2_int8, 3_int16, 4_int64, 5.0_real64, (2.0_real32, 3.0_real32), y), stream=stream)
      end do
    case ("batch_begin batch_end: 200 launches")
      do i = 1, times
        call gpushim_batch_begin(stream)
        do launch = 1, 200
          call gpushim_launch(axpy, grid, threads, gpushim_args(4096, 1.0_real32, x, y), stream=stream)
        end do
        call gpushim_batch_end(stream)
      end do
    case ("batch_allow_shared batch_flush")
      do i = 1, times
        call gpushim_batch_allow_shared(stream, .true.)
        call gpushim_batch_flush(stream)
      end do
    case ("kernel_tune")
      do i = 1, times
        call gpushim_kernel_tune(axpy, [gpushim_shape(grid, threads)], gpushim_args(4096, 1.0_real32, x, y), &
          fastest, stream=stream)
      end do
    case default
      found = .false.
    end select
  end function code_row

end module code_rows
