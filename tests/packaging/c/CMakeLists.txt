cmake_minimum_required(VERSION 4.4)
project(scale LANGUAGES C)
find_package(gpushim 0.1 REQUIRED)

add_executable(scale main.c)
target_link_libraries(scale PRIVATE gpushim::gpushim)
gpushim_add_bundle(scale scale.cu TARGETS host)
