# A project for libtorch, which does not know of rushlight.
cmake_minimum_required(VERSION 3.18)
project(drop_in LANGUAGES CXX)

find_package(Torch 2.0 REQUIRED)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# So that a warning in the installed headers shows.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

add_compile_options(-Wall -Wextra -Werror ${TORCH_CXX_FLAGS})
link_libraries(${TORCH_LIBRARIES})

add_executable(habits habits.cpp)
add_executable(details details.cpp)

add_library(operators SHARED operators.cpp)
# So that nothing leads it to a library: whoever loads it must stand in for that.
set_target_properties(operators PROPERTIES SKIP_BUILD_RPATH ON)
add_executable(extensions extensions.cpp)
target_link_libraries(extensions -Wl,--no-as-needed operators)
