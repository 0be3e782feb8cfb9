find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# A folder is a library, which links only to layers below it.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(rl_${name} STATIC ${sources})
  target_include_directories(rl_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(rl_${name} PUBLIC ${ARGN})
endfunction()

add_layer(base base fmt::fmt Threads::Threads)
add_layer(tensor tensor rl_base)
add_layer(prims prims rl_tensor)

add_layer(values values rl_tensor)

add_layer(ops ops rl_values rl_prims)

add_layer(ir ir rl_ops)
