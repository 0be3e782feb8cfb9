# Its fibers change stacks behind a sanitizer's back, so such a build uses the release build's.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  add_subdirectory(stand_in)
endif()

find_package(GTest QUIET)
if(NOT GTest_FOUND)
  return()
endif()

# These run on whichever GPU the dynamic linker leads to: a real one, or the stand-in.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(cuda_tests EXCLUDE_FROM_ALL ${sources})
set_target_properties(cuda_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(cuda_tests PRIVATE -O0)
target_link_libraries(cuda_tests PRIVATE rl_ops rl_cpu rl_cuda GTest::gtest_main)
# So that it can be carried to a machine that has a GPU and nothing else.
target_link_options(cuda_tests PRIVATE -Wl,--as-needed)

find_path(CUDA_HEADERS cublas_v2.h PATHS /usr/local/cuda/include)
find_path(CUDNN_HEADERS cudnn.h HINTS ${CUDA_HEADERS})
if(CUDA_HEADERS AND CUDNN_HEADERS)
  # Compiled but never linked: it names functions of libraries that only a run loads.
  add_library(cuda_declarations OBJECT EXCLUDE_FROM_ALL declarations.cpp)
  target_link_libraries(cuda_declarations PRIVATE rl_cuda)
  target_include_directories(cuda_declarations SYSTEM PRIVATE ${CUDA_HEADERS} ${CUDNN_HEADERS})
  add_dependencies(cuda_tests cuda_declarations)
endif()
