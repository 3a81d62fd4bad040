test('docs', python, args: files('manual_test.py'), env: script_env, protocol: 'tap', suite: 'docs', timeout: 120)

if installable and has_fortran
  test(
    'docs-programs',
    python,
    args: files('programs_test.py'),
    depends: installed_depends,
    env: installed_env + compilers_env + {'PYTHONPATH': [script_env['PYTHONPATH'], meson.current_source_dir() / '../packaging']},
    protocol: 'tap',
    suite: 'docs',
    timeout: 600,
  )
endif
