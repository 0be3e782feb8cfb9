file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rushlight ${sources})
compile_alone(invocation.cpp)
set_target_properties(rushlight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rushlight PRIVATE rl_media rl_api rl::cli11 rl::json)
stand_in_for_library(rushlight)
# Nothing here is hot, and CLI11 and the JSON library are large.
target_compile_options(rushlight PRIVATE $<$<CONFIG:Release>:-Os>)
target_link_options(rushlight PRIVATE ${command_link_options})
