private_includes = [public_includes, include_directories('.')]
private_args = ['-DGPUSHIM_VERSION="@0@"'.format(meson.project_version()), '-ffunction-sections']

subdir('support')
subdir('compile')
