# A project of its own, as yours would be:
#
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=WHERE_RUSHLIGHT_IS_INSTALLED
#   cmake --build build/examples
cmake_minimum_required(VERSION 3.21)
project(rushlight_examples LANGUAGES C CXX)

find_package(rushlight 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(detect_voice voice/detect_voice.c)
target_link_libraries(detect_voice PRIVATE rushlight::rushlight Threads::Threads)

add_executable(control_loop robot/control_loop.cpp)
target_link_libraries(control_loop PRIVATE rushlight::static)

# With libtorch, these were find_package(Torch) and ${TORCH_LIBRARIES}.
add_executable(classify libtorch/classify.cpp)
target_link_libraries(classify PRIVATE rushlight::torch)
