!> The heat equation on the unit cube with cold walls, in slabs over MPI ranks, checked against its analytic solution.
!>
!>   mpirun -n 4 heat [POINTS_PER_EDGE [STEPS [KERNELS]]]
!>
!> KERNELS is a .cu file or a bundle; by default heat.cu beside the program. A slice is drawn to heat.ppm.
!> Nothing here chooses a GPU or counts cores: gpushim gives each rank its share of the node.
program heat
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, output_unit, real64
  use gpushim
  use mpi_f08
  use picture, only: write_picture
  implicit none (type, external)

  !> As in heat.cu.
  type, bind(C) :: slab_type
    integer(c_int) :: n, below
  end type slab_type

  real(real64), parameter :: r = 0.125_real64 !< dt / h**2; the scheme is stable up to 1/6
  type(gpushim_dim3), parameter :: threads = gpushim_dim3(64, 4)
  integer, parameter :: reports = 5, steps_in_batch = 50

  integer :: n, nz, steps, me, ranks, report, done
  integer(int64) :: checksum
  real(real64) :: h, error, seconds
  real(real64), pointer, contiguous :: outgoing(:, :), incoming(:, :)
  type(slab_type) :: slab
  type(gpushim_module) :: kernels
  type(gpushim_kernel) :: start, step, measure
  type(gpushim_dim3) :: grid
  type(gpushim_buffer) :: u, next, totals

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  n = integer_argument(1, default=64, least=max(ranks, 8))
  steps = integer_argument(2, default=500, least=1)
  h = 1.0_real64 / (n + 1)
  slab = slab_type(n, planes_below(me))
  nz = planes_below(me + 1) - planes_below(me)
  grid = gpushim_grid([n, n, nz], threads)
  print "(a, i0, a, i0, 3a, i0, a)", "rank ", me, ": ", nz, " planes on ", gpushim_device_name(), ", ", &
    gpushim_device_get_attribute(GPUSHIM_DEVICE_PROCESSORS), " processors"

  call load_kernels()
  call u%allocate(mold=h, count=(n + 2_int64)**2 * (nz + 2))
  call next%allocate(u%bytes())
  call totals%allocate(mold=checksum, count=2)
  call gpushim_pinned_malloc(outgoing, [n + 2, n + 2])
  call gpushim_pinned_malloc(incoming, [n + 2, n + 2])
  call u%zero()
  call next%zero()
  call gpushim_launch(start, grid, threads, gpushim_args(gpushim_struct(slab), u))

  done = 0
  seconds = 0
  do report = 1, reports
    call gpushim_device_sync()
    seconds = seconds - MPI_Wtime()
    call advance_to(int(int(steps, int64) * report / reports))
    call gpushim_device_sync()
    seconds = seconds + MPI_Wtime()
    call compare_with_solution()
    if (me == 0) print "(a, i7, a, es10.3, a, es12.5)", "step", done, "  time", done * r * h**2, "  error", error
    flush (output_unit)
    ! The scheme is of second order, and this bounds its constant for these modes.
    if (.not. error < 3 * h**2) error stop "the field is not the analytic solution"
  end do
  if (me == 0) print "(a, z16.16, a, es10.3)", "checksum ", checksum, "  seconds", seconds
  call draw_slice("heat.ppm")

  call gpushim_pinned_free(outgoing)
  call gpushim_pinned_free(incoming)
  call u%free()
  call next%free()
  call totals%free()
  call gpushim_module_unload(kernels)
  call MPI_Finalize()

contains

  subroutine advance_to(last_step)
    integer, intent(in) :: last_step
    type(gpushim_buffer) :: old
    integer :: i
    do while (done < last_step)
      ! A GPU replays these launches as one graph. A halo exchange needs their results, so it submits them first.
      call gpushim_batch_begin()
      do i = 1, min(steps_in_batch, last_step - done)
        if (ranks > 1) call exchange_halos()
        call gpushim_launch(step, grid, threads, gpushim_args(gpushim_struct(slab), r, u, next))
        ! Buffers are assigned as pointers are, so this moves no data.
        old = u
        u = next
        next = old
        done = done + 1
      end do
      call gpushim_batch_end()
    end do
  end subroutine advance_to

  subroutine exchange_halos()
    real(real64), pointer, contiguous :: field(:, :, :)
    integer :: lower, upper
    lower = merge(me - 1, MPI_PROC_NULL, me > 0)
    upper = merge(me + 1, MPI_PROC_NULL, me < ranks - 1)
    nullify (field) ! gfortran reads a pointer that it passes, and warns
    call u%pointer(field, [n + 2, n + 2, nz + 2], lower=[0, 0, 0])
    call gpushim_range_push("halos")
    call shift(field(:, :, nz), upper, field(:, :, 0), lower)
    call shift(field(:, :, 1), lower, field(:, :, nz + 1), upper)
    call gpushim_range_pop()
  end subroutine exchange_halos

  !> Through pinned memory, which suits any MPI. One that knows GPUs can take `plane` and `halo` themselves, once the
  !> stream is synchronised.
  subroutine shift(plane, destination, halo, source)
    real(real64), intent(in) :: plane(:, :)
    real(real64), intent(inout) :: halo(:, :)
    integer, intent(in) :: destination, source
    if (destination /= MPI_PROC_NULL) call gpushim_copy(outgoing, plane)
    call MPI_Sendrecv(outgoing, size(outgoing), MPI_DOUBLE_PRECISION, destination, 0, incoming, size(incoming), &
      MPI_DOUBLE_PRECISION, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    if (source /= MPI_PROC_NULL) call gpushim_copy(halo, incoming)
  end subroutine shift

  subroutine compare_with_solution()
    integer(int64) :: mine(2), error_bits
    call totals%zero()
    call gpushim_launch(measure, grid, threads, gpushim_args(gpushim_struct(slab), done * r * h**2, u, totals))
    call totals%download(mine)
    call MPI_Allreduce(mine(1), error_bits, 1, MPI_INTEGER8, MPI_MAX, MPI_COMM_WORLD)
    call MPI_Allreduce(mine(2), checksum, 1, MPI_INTEGER8, MPI_BXOR, MPI_COMM_WORLD)
    error = transfer(error_bits, error)
  end subroutine compare_with_solution

  !> The plane y = 1/2, which crosses every slab.
  subroutine draw_slice(path)
    character(*), intent(in) :: path
    real(real64), pointer :: field(:, :, :)
    real(real64), allocatable :: part(:, :), whole(:, :)
    integer :: first(0:ranks), i
    allocate (part(n, nz), whole(n, merge(n, 0, me == 0)))
    nullify (field)
    call u%pointer(field, [n + 2, n + 2, nz + 2], lower=[0, 0, 0])
    call gpushim_copy(part, field(1:n, (n + 1) / 2, 1:nz))
    first = [(n * planes_below(i), i = 0, ranks)]
    call MPI_Gatherv(part, size(part), MPI_DOUBLE_PRECISION, whole, first(1:) - first(:ranks - 1), first, &
      MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD)
    if (me == 0) call write_picture(path, whole)
  end subroutine draw_slice

  subroutine load_kernels()
    character(4096) :: path
    call get_command_argument(3, path)
    if (path == "") then
      call get_command_argument(0, path)
      path = path(:index(path, "/", back=.true.)) // "heat.cu"
    end if
    if (index(trim(path) // "$", ".cu$") > 0) then
      ! On the host, code for a known block size is faster.
      call gpushim_module_compile_file(path, kernels, options=["--hostc=--block=64,4"])
    else
      call gpushim_module_load_file(path, kernels)
    end if
    call gpushim_module_get_kernel(kernels, "start", start)
    call gpushim_module_get_kernel(kernels, "step", step)
    call gpushim_module_get_kernel(kernels, "measure", measure)
  end subroutine load_kernels

  integer function planes_below(process)
    integer, intent(in) :: process
    planes_below = int(int(n, int64) * process / ranks)
  end function planes_below

  integer function integer_argument(position, default, least) result(number)
    integer, intent(in) :: position, default, least
    character(40) :: text
    integer :: status
    call get_command_argument(position, text)
    number = default
    status = 0
    if (text /= "") read (text, "(i40)", iostat=status) number
    if (status == 0 .and. number >= least) return
    if (me == 0) write (error_unit, "(a, /, a, i0, a, i0)") "usage: heat [POINTS_PER_EDGE [STEPS [KERNELS]]]", &
      "argument ", position, " must be a whole number of at least ", least
    call MPI_Finalize()
    stop 2, quiet=.true.
  end function integer_argument

end program heat
