# One library, under the names of all of NVIDIA's.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cuda_stand_in MODULE ${sources})
embed_texts(cuda_stand_in *.cuh execution.h stand_in::embedded_text)
set(folder ${PROJECT_BINARY_DIR}/cuda-stand-in)
set_target_properties(cuda_stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
set(cudnn_parts graph ops cnn heuristic engines_precompiled engines_runtime_compiled)
list(TRANSFORM cudnn_parts REPLACE "(.+)" "libcudnn_\\1.so.9")
foreach(name libcuda.so.1 libnvrtc.so.13 libcublas.so.13 libcublasLt.so.13 libcudnn.so.9
        libcufft.so.12 libcusolver.so.12 ${cudnn_parts})
  add_custom_command(TARGET cuda_stand_in POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink
                     $<TARGET_FILE_NAME:cuda_stand_in> ${folder}/${name})
endforeach()
target_include_directories(cuda_stand_in PRIVATE . ${PROJECT_SOURCE_DIR}/src)

# The name of its GPUs changes with its built-ins, so that no stale kernel is found in a cache.
file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/builtins.cuh build)
target_compile_definitions(cuda_stand_in PRIVATE STAND_IN_BUILD="${build}"
                                                 STAND_IN_COMPILER="${CMAKE_CXX_COMPILER}")
target_link_libraries(cuda_stand_in PRIVATE ${CMAKE_DL_LIBS})
