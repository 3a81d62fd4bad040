cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

# gpushim_add_bundle(<target> <file.cu> [SYMBOL <name>] [TARGETS <target>...] [OPTIONS <option of gpushim pack>...])
# Packs the file and links the bundle into the target, which then has <name>.h and, if it has Fortran sources, the
# module <name>. The name is FILE_bundle unless given.
function(gpushim_add_bundle target source)
  cmake_parse_arguments(PARSE_ARGV 2 bundle "" SYMBOL "TARGETS;OPTIONS")
  if(DEFINED bundle_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gpushim_add_bundle: SYMBOL, TARGETS or OPTIONS must come before ${bundle_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT TARGET gpushim::command)
    message(FATAL_ERROR "gpushim_add_bundle needs the gpushim command, which is not installed")
  endif()
  get_filename_component(source "${source}" ABSOLUTE)
  if(NOT DEFINED bundle_SYMBOL)
    get_filename_component(stem "${source}" NAME_WLE)
    string(REGEX REPLACE "[^A-Za-z0-9_]" "_" stem "${stem}")
    string(REGEX REPLACE "_bundle$" "" stem "${stem}")
    if(NOT stem MATCHES "^[A-Za-z]")
      string(PREPEND stem k)
    endif()
    set(bundle_SYMBOL "${stem}_bundle")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/gpushim-bundles/${target}")
  set(base "${folder}/${bundle_SYMBOL}")
  set(headers "${base}.h")
  get_target_property(fortran_sources ${target} SOURCES)
  list(FILTER fortran_sources INCLUDE REGEX "\\.[fF](90|95|03|08|or|pp)?$")
  if(fortran_sources)
    list(APPEND headers "${base}.f90")
  endif()
  # The file is C and C++ alike.
  if(NOT CMAKE_C_COMPILER_LOADED)
    if(NOT CMAKE_CXX_COMPILER_LOADED)
      message(FATAL_ERROR "gpushim_add_bundle compiles a C file: add C to the languages of project()")
    endif()
    set_source_files_properties("${base}.c" PROPERTIES LANGUAGE CXX)
  endif()

  list(TRANSFORM headers PREPEND --header= OUTPUT_VARIABLE header_options)
  list(TRANSFORM bundle_TARGETS PREPEND --target=)
  file(MAKE_DIRECTORY "${folder}")
  # Relative -I folders count from the source folder, as elsewhere in CMake.
  list(TRANSFORM bundle_OPTIONS REPLACE "^-I([^/$].*)$" "-I${CMAKE_CURRENT_SOURCE_DIR}/\\1")
  add_custom_command(
    OUTPUT "${base}.c" ${headers}
    COMMAND gpushim::command pack "${source}" -o "${base}.c" "--symbol=${bundle_SYMBOL}" "--depfile=${base}.d"
            ${header_options} ${bundle_TARGETS} ${bundle_OPTIONS}
    DEPENDS "${source}" gpushim::command
    DEPFILE "${base}.d"
    COMMENT "Packing ${bundle_SYMBOL}"
    COMMAND_EXPAND_LISTS
    VERBATIM)
  target_sources(${target} PRIVATE "${base}.c" ${headers})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

cmake_policy(POP)
