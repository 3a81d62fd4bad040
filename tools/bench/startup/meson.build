if have_command
  startup = executable('startup', 'startup.cpp', dependencies: [gpushim_dep, core_dep])
  benchmark(
    'startup',
    startup,
    args: gpushim_command,
    env: is_disabler(hostc) ? {} : {'GPUSHIM_HOSTC': hostc.full_path()},
    timeout: 900,
  )
endif
