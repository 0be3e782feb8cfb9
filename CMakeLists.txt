cmake_minimum_required(VERSION 3.21)
project(rushlight VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Compiler and runtime for TorchScript, without PyTorch")

option(RUSHLIGHT_BUILD_COMMAND "Build the `rushlight` command" ${PROJECT_IS_TOP_LEVEL})
option(RUSHLIGHT_BUILD_PYTHON "Build the Python package, which needs nanobind" OFF)
option(RUSHLIGHT_BUILD_TESTS "Add the CUDA stand-ins, and the targets `unit_tests` and `cuda_tests`"
       ${PROJECT_IS_TOP_LEVEL})
option(RUSHLIGHT_INSTALL "Add the rules for `cmake --install` and CPack" ${PROJECT_IS_TOP_LEVEL})

include(cmake/compiler.cmake)
include(cmake/embed.cmake)
add_subdirectory(src)
if(RUSHLIGHT_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(RUSHLIGHT_BUILD_TESTS)
  add_subdirectory(tests/unit EXCLUDE_FROM_ALL)
  add_subdirectory(tests/cuda)
endif()
if(RUSHLIGHT_INSTALL)
  include(cmake/install.cmake)
endif()
