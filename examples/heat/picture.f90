!> Draws a 2-D field as a PPM picture: red above zero, blue below, and the second index upwards.
module picture
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: write_picture

contains

  subroutine write_picture(path, field)
    character(*), intent(in) :: path
    real(real64), intent(in) :: field(:, :)
    character(40) :: size_line
    real(real64) :: largest, level
    integer :: unit, zoom, i, j
    largest = max(maxval(abs(field)), tiny(largest))
    zoom = max(512 / size(field, 1), 1)
    write (size_line, "(i0, 1x, i0)") zoom * shape(field)
    open (newunit=unit, file=path, access="stream", form="unformatted", status="replace", action="write")
    write (unit) "P6 " // trim(size_line) // " 255" // new_line("a")
    do j = zoom * size(field, 2) - 1, 0, -1
      do i = 0, zoom * size(field, 1) - 1
        level = field(i / zoom + 1, j / zoom + 1) / largest
        write (unit) char(nint(255 * (1 - [max(-level, 0.0_real64), abs(level), max(level, 0.0_real64)])))
      end do
    end do
    close (unit)
  end subroutine write_picture

end module picture
