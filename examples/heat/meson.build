# Meson's own search for MPI misses the folder of Debian's mpi_f08.mod, so ask Open MPI's wrapper.
mpifort = find_program('mpifort.openmpi', 'mpifort', required: get_option('tests'))
if not mpifort.found() or run_command(mpifort, '--showme:version', check: false).returncode() != 0
  subdir_done()
endif
mpi_fortran_dep = declare_dependency(
  compile_args: run_command(mpifort, '--showme:compile', check: true).stdout().split(),
  link_args: run_command(mpifort, '--showme:link', check: true).stdout().split(),
)
if not meson.get_compiler('fortran').links('use mpi_f08; end', dependencies: mpi_fortran_dep, name: 'mpi_f08')
  subdir_done()
endif

heat = executable(
  'heat',
  'picture.f90',
  'heat.f90',
  dependencies: [gpushim_fortran_dep, mpi_fortran_dep],
  link_depends: import('fs').copyfile('heat.cu'),
)
