# A folder is a library, which links only to layers below it.
function(add_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/src/base/platform/[a-z]+/[a-z0-9_]+.cpp$")
  add_library(rl_${name} STATIC ${sources})
  target_include_directories(rl_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(rl_${name} PUBLIC ${ARGN})
endfunction()

# These bring in a library's macros or its implementation.
file(GLOB loop_tables CONFIGURE_DEPENDS backends/cpu/simd/tables/*.cpp)
compile_alone(base/fmt_library.cpp ${loop_tables} formats/tensors/safetensors.cpp
              formats/trace_file.cpp formats/exported/json.cpp)

add_layer(base base rl::fmt ${platform_libraries})
list(TRANSFORM platform_sources PREPEND base/platform/)
file(GLOB platform_sources CONFIGURE_DEPENDS ${platform_sources})
target_sources(rl_base PRIVATE ${platform_sources})
# So that the system's macros reach no other file.
compile_alone(${platform_sources})
target_link_libraries(rl_base PRIVATE rl::fast_float)
add_layer(tensor tensor rl_base)
add_layer(prims prims rl_tensor)
add_layer(plan plan rl_prims)

# No -march: the kernels choose their instruction set at run time.
add_layer(cpu backends/cpu rl_prims)
target_link_libraries(rl_cpu PRIVATE rl::highway)
if(EMSCRIPTEN)
  target_compile_options(rl_cpu PRIVATE $<$<CONFIG:Release>:-Os>)
  set_property(SOURCE ${loop_tables} PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
else()
  target_compile_options(rl_cpu PRIVATE $<$<CONFIG:Release,>:-O3>)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_definitions(rl_cpu PRIVATE HWY_WANT_SSSE3 HWY_DISABLE_PCLMUL_AES
                                            HWY_DISABLED_TARGETS=HWY_SSE4)
else()
  # The second keeps Highway to plain NEON. It would else want the crypto extension, which some
  # boards lack and which GCC does not give to implicit constructors.
  target_compile_definitions(rl_cpu PRIVATE HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
# Unrolled, and with every access checked, they would take minutes to compile.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
  set_property(SOURCE ${loop_tables} PROPERTY COMPILE_FLAGS
               "-mllvm -pragma-unroll-threshold=0 -mllvm -unroll-threshold=0 \
                -mllvm -unroll-full-max-count=0 -Wno-pass-failed \
                -fno-sanitize-coverage=inline-8bit-counters,pc-table")
endif()
# None of these changes a value. They let GCC interleave independent chains of steps, and vectorize
# loops that compare floats.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_property(SOURCE backends/cpu/simd/tables/map.cpp APPEND PROPERTY COMPILE_OPTIONS
               -fschedule-insns -fsched-pressure)
  set_property(SOURCE backends/cpu/simd/tables/element.cpp APPEND PROPERTY COMPILE_OPTIONS
               -fno-trapping-math)
endif()

add_layer(cuda ${cuda_folder} rl_prims)
if(cuda_folder STREQUAL "backends/cuda")
  embed_texts(rl_cuda backends/cuda/kernels/*.cuh backends/cuda/kernel_source.h
              rl::cuda::kernel_text)
endif()

add_layer(values values rl_tensor)

# Eigen is slow to compile, so one file holds all of it.
set(host_solvers ops/linalg/ldl.cpp ops/linalg/schur.cpp ops/linalg/solvers.cpp)
compile_alone(ops/special/scalars.cpp ${host_solvers})
add_layer(ops ops rl_values rl_prims)
target_link_libraries(rl_ops PRIVATE rl::eigen)
set_source_files_properties(ops/special/scalars.cpp PROPERTIES COMPILE_OPTIONS
                            "-DEIGEN_DONT_VECTORIZE;-DEIGEN_NO_DEBUG")
# Their loops are worth vectorizing.
set_source_files_properties(${host_solvers} PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Release,>:-ftree-vectorize>)

add_layer(ir ir rl_ops)
add_layer(frontend frontend rl_ir)
embed_texts(rl_frontend "frontend/prelude/*.py;ops/scripted/*.py" frontend/prelude.h
            rl::frontend::prelude_text)

add_layer(passes passes rl_ir)
add_layer(runtime runtime rl_passes rl_plan)

add_layer(formats formats rl_ir)
target_link_libraries(rl_formats PRIVATE rl::deflate rl::json rl::rapidjson)

# What the readers compare tells the fuzzers their magic numbers.
target_compile_options(rl_formats PRIVATE $<$<CONFIG:Sanitize>:-fsanitize-coverage=trace-cmp>)

add_layer(api api rl_formats rl_runtime rl_cpu rl_cuda rl_frontend)
target_include_directories(rl_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(rl_api PRIVATE RUSHLIGHT_VERSION="${PROJECT_VERSION}"
                                          RUSHLIGHT_SONAME="${rushlight_soname}")

if(EMSCRIPTEN)
  # It is downloaded, so all but the kernels and what runs between them is made small.
  foreach(layer ops ir frontend passes formats api)
    target_compile_options(rl_${layer} PRIVATE $<$<CONFIG:Release>:-Oz>)
  endforeach()
  foreach(layer base tensor prims plan values runtime)
    target_compile_options(rl_${layer} PRIVATE $<$<CONFIG:Release>:-Os>)
  endforeach()
else()
  include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)
endif()

if(RUSHLIGHT_BUILD_COMMAND)
  add_subdirectory(media)
  add_subdirectory(cli)
endif()

if(RUSHLIGHT_BUILD_TESTS)
  add_executable(operator_table tools/operator_table.cpp)
  add_executable(torch_operators tools/torch_operators.cpp tools/torch_signature.cpp)
  foreach(tool operator_table torch_operators)
    set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(${tool} PRIVATE rl_frontend)
  endforeach()
endif()
