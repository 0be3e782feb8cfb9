find_package(GTest QUIET)
find_package(rapidcheck QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# Tests are cheap to run and dear to optimize.
target_compile_options(unit_tests PRIVATE -O0)
get_directory_property(layers DIRECTORY ${PROJECT_SOURCE_DIR}/src BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^rl_")
target_link_libraries(unit_tests PRIVATE ${layers} GTest::gtest rapidcheck)
compile_alone(backends/wide_kernels.cpp)
# Its 64-byte vectors never cross a library's boundary.
set_source_files_properties(backends/wide_kernels.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
