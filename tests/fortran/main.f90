!> Usage: fortran-tests FOLDER_OF_THE_KERNELS [no-kernels]
program fortran_tests
  use buffer_tests, only: run_buffer_tests
  use checks, only: finish_tests
  use code_tests, only: run_code_tests
  use launch_tests, only: run_launch_tests
  use query_tests, only: run_query_tests
  use transfer_tests, only: run_transfer_tests
  use type_tests, only: run_type_tests
  implicit none (type, external)

  call run_buffer_tests()
  call run_transfer_tests()
  call run_type_tests()
  call run_launch_tests()
  call run_query_tests()
  call run_code_tests()
  call finish_tests()
end program fortran_tests
