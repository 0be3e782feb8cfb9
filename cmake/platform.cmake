# What differs between systems:
#   platform_sources         the files under src/base/platform/ that answer for this one
#   platform_libraries       what those link
#   cxx_runtime              what a host in C links besides; naming it to g++ undoes -static-libstdc++
#   cuda_folder              the CUDA backend, or what takes its place
#   rushlight_soname         the name that other libraries know the shared one by
#   shared_link_options      for the shared library
#   static_host_options      for a program or a plug-in that links the static one
#   command_link_options     for the command
#   package_kinds            what CPack makes
set(minor_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(cuda_folder backends/no_cuda)
set(platform_libraries "")
set(cxx_runtime stdc++)
set(shared_link_options "")
set(static_host_options "")
set(command_link_options "")
set(package_kinds TGZ)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(platform_sources posix/*.cpp linux/*.cpp)
  set(platform_libraries pthread ${CMAKE_DL_LIBS} m)
  set(cuda_folder backends/cuda)
  set(package_kinds DEB TGZ)
  set(rushlight_soname librushlight.so.${minor_version})
  add_compile_options(-fno-semantic-interposition)
  add_link_options(-Wl,--gc-sections)
  # It binds to its own symbols, so a second copy in the process cannot take them over, and it is
  # never unloaded, since its worker threads never end. The names of its private functions would add
  # a fifth to its size.
  set(shared_link_options -Wl,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map -Wl,-Bsymbolic
                          -Wl,-z,nodelete -Wl,--as-needed $<$<CONFIG:Release>:-Wl,--strip-all>)
  set(static_host_options -Wl,--exclude-libs,librushlight.a -Wl,-z,nodelete -Wl,--gc-sections)
  # The dynamic linker is most of a short run's time. libfmt is dropped, as base/ has its code.
  set(command_link_options -Wl,--as-needed)
  if(CMAKE_BUILD_TYPE STREQUAL "Release")
    list(APPEND command_link_options -static-libstdc++ -static-libgcc)
  endif()
elseif(APPLE)
  set(platform_sources posix/*.cpp macos/*.cpp plain/no_huge_pages.cpp plain/no_placement.cpp
                       plain/steady_clock.cpp)
  set(cxx_runtime c++)
  set(rushlight_soname librushlight.${minor_version}.dylib)
  # <ucontext.h> wants the first, which would else hide the system's own names.
  add_compile_definitions(_XOPEN_SOURCE=700 _DARWIN_C_SOURCE)
  # Apple deprecates <ucontext.h>, but offers no other way to change a thread's stack.
  add_compile_options(-Wno-deprecated-declarations)
  add_link_options(-Wl,-dead_strip)
elseif(WIN32)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "On Windows rushlight needs Clang. GCC there misaligns vectors on the stack.")
  endif()
  set(platform_sources windows/*.cpp plain/*.cpp)
  set(platform_libraries shell32 pthread)
  set(rushlight_soname librushlight.dll)
  set(package_kinds ZIP)
  add_compile_definitions(RUSHLIGHT_BUILDING NOMINMAX WIN32_LEAN_AND_MEAN _USE_MATH_DEFINES)
  # With its runtimes inside, a file needs only Windows' own libraries.
  add_link_options(-static -Wl,--gc-sections $<$<CONFIG:Release>:-s>)
  set(static_host_options -Wl,--gc-sections)
elseif(EMSCRIPTEN)
  set(platform_sources posix/command.cpp posix/files.cpp posix/heap.cpp plain/*.cpp wasm/*.cpp)
  set(rushlight_soname none)
  add_compile_options(-msimd128 -fwasm-exceptions)
  # The stack comes first in memory, so that running over it traps.
  add_link_options(-fwasm-exceptions -sALLOW_MEMORY_GROWTH -sINITIAL_HEAP=4MB -sMAXIMUM_MEMORY=4GB
                   -sSTACK_SIZE=16MB -Wl,--stack-first)
  set(command_link_options -sNODERAWFS -sENVIRONMENT=node -sEXIT_RUNTIME)
else()
  message(FATAL_ERROR "rushlight has no platform files for ${CMAKE_SYSTEM_NAME}")
endif()

# For a program or a module that holds the layers itself. On Linux it takes the library's soname and
# exports, so the operator libraries that it loads bind to it, and need no librushlight.so.
function(stand_in_for_library target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:rl_api>)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
  endif()
  set_target_properties(${target} PROPERTIES NO_SONAME ON)
  target_link_options(${target} PRIVATE -Wl,-soname,${rushlight_soname})
  get_target_property(kind ${target} TYPE)
  if(kind STREQUAL "EXECUTABLE")
    set(api _ZN9rushlight* _ZNK9rushlight* _ZT?N9rushlight* rushlight_*)
    list(TRANSFORM api PREPEND -Wl,--export-dynamic-symbol=)
    target_link_options(${target} PRIVATE ${api})
  else()
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,--exclude-libs,ALL
                                          -Wl,--as-needed)
  endif()
endfunction()
