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

# The kernels' loops again, with wide/ first on the include path.
file(GLOB loop_tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/backends/cpu/simd/tables/*.cpp)
add_library(wide_loops OBJECT ${loop_tables})
set_target_properties(wide_loops PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(wide_loops PRIVATE wide)
# Their 64-byte vectors never cross a library's boundary.
target_compile_options(wide_loops PRIVATE -O0 -Wno-psabi)
target_link_libraries(wide_loops PRIVATE rl_prims)
target_link_libraries(unit_tests PRIVATE wide_loops)
