!> Runs CUDA C++ kernels on whatever the node has. This is the module to use; it gathers the others.
!>
!> Routines have the C names. They take optional `stat` and `errmsg`, and without `stat` a failure stops the program
!> with its message, as `allocate` does. Sizes may be integers of any kind, and trailing blanks in strings are ignored.
module gpushim
  use gpushim_arguments
  use gpushim_buffers
  use gpushim_c
  use gpushim_devices
  use gpushim_fields
  use gpushim_launches
  use gpushim_memory
  use gpushim_modules
  use gpushim_streams
  implicit none (type, external)
  public
  private :: device_or_current, fill_pack, flag, handle_of
end module gpushim
