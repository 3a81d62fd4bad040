benchmark('footprint', executable('footprint-bench', 'main.cpp', dependencies: gpushim_dep), timeout: 600)
