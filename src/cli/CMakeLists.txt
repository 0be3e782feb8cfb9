file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rushlight ${sources})
compile_alone(invocation.cpp)
set_target_properties(rushlight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rushlight PRIVATE rl_media rl_api rl::cli11 rl::json)
stand_in_for_library(rushlight)
# Nothing here is hot, and CLI11 and the JSON library are large.
target_compile_options(rushlight PRIVATE $<$<CONFIG:Release>:-Os>)
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  # The dynamic linker is most of a short run's time. libfmt is dropped, as base/ has its code.
  target_link_options(rushlight PRIVATE -static-libstdc++ -static-libgcc -Wl,--as-needed)
endif()
