subdir('c')

dot = executable('dot', 'cpp/dot.cpp', dependencies: gpushim_dep, cpp_args: oldest_cpp)
test('example-dot', dot, depends: hostc, timeout: 120)

# tools/run installs NumPy. A library with a sanitizer cannot be loaded into Python.
if get_option('test_vendors') != '' and get_option('b_sanitize') == 'none'
  test(
    'example-saxpy',
    find_program('python/saxpy.py'),
    args: gpushim_lib,
    depends: hostc,
    env: {'PYTHONPATH': get_option('test_vendors') / 'numpy'},
    timeout: 120,
  )
endif

if has_fortran
  subdir('heat')
endif
