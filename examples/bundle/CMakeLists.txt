cmake_minimum_required(VERSION 4.4)
project(heat LANGUAGES C Fortran)
find_package(gpushim 0.1 REQUIRED COMPONENTS fortran)

add_executable(heat heat.f90)
target_link_libraries(heat PRIVATE gpushim::fortran)
gpushim_add_bundle(heat heat.cu OPTIONS --block=32,8)
