# A project for libtorch, which does not know of rushlight.
cmake_minimum_required(VERSION 3.18)
project(drop_in LANGUAGES CXX)

find_package(Torch 2.0 REQUIRED)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# So that a warning in the installed headers shows.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

add_executable(habits habits.cpp)
target_compile_options(habits PRIVATE -Wall -Wextra -Werror ${TORCH_CXX_FLAGS})
target_link_libraries(habits ${TORCH_LIBRARIES})
