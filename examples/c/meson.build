transpose = executable('transpose', 'transpose.c', dependencies: gpushim_dep)
test('example-transpose', transpose, depends: hostc, timeout: 120)
alias_target('demo-programs', transpose, hostc, gpushim_command)
