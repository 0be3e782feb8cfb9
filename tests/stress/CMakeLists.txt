find_package(GTest QUIET)
if(NOT GTest_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stress_tests ${sources})
set_target_properties(stress_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(stress_tests PRIVATE -O0)
target_link_libraries(stress_tests PRIVATE rl_api GTest::gtest_main)
# faults.cpp stands between the library and these.
foreach(function _Znwm _Znam posix_memalign mmap write fdatasync rename _ZdlPv _ZdlPvm
                 malloc free pthread_mutex_lock pthread_rwlock_rdlock pthread_rwlock_wrlock)
  target_link_options(stress_tests PRIVATE -Wl,--wrap=${function})
endforeach()
