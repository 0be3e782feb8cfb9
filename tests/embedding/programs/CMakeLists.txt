cmake_minimum_required(VERSION 3.21)
project(embedding_programs LANGUAGES CXX)

find_package(rushlight REQUIRED)
add_compile_options(-Wall -Wextra -Werror)
# So that a warning in the installed headers shows.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

add_executable(streams streams.cpp)
target_link_libraries(streams PRIVATE rushlight::torch)

add_executable(twin twin.cpp)
target_link_libraries(twin PRIVATE rushlight::torch)

add_library(plug_in MODULE plug_in.cpp)
target_link_libraries(plug_in PRIVATE rushlight::static)
