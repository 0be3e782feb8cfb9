cmake_minimum_required(VERSION 3.21)
project(rushlight VERSION 0.1.0 LANGUAGES CXX)

option(RUSHLIGHT_BUILD_TESTS "Add the CUDA stand-ins, and the targets `unit_tests` and `cuda_tests`" ON)

include(cmake/compiler.cmake)
include(cmake/embed.cmake)
add_subdirectory(src)
if(RUSHLIGHT_BUILD_TESTS AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
  add_subdirectory(tests/cuda)
endif()
