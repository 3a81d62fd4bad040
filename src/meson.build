private_includes = [public_includes, include_directories('.')]
private_args = ['-DGPUSHIM_VERSION="@0@"'.format(meson.project_version()), '-ffunction-sections']
# The library finds gpushim-hostc by the way from the one folder to the other.
private_args += [
  '-DGPUSHIM_LIBRARY_DIR="@0@"'.format(get_option('prefix') / get_option('libdir')),
  '-DGPUSHIM_HOSTC_DIR="@0@"'.format(get_option('prefix') / get_option('libexecdir')),
]

subdir('support')
subdir('compile')
