if have_command
  benchmark('commands', find_program('commands.py'), args: gpushim_command, timeout: 300)
endif
