set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
# One set of objects makes the command, both libraries and the Python module. In the command, the
# linker turns their thread-local lookups back into plain offsets.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# These two are Clang's. The counters are for libFuzzer, so that it needs no build of its own.
set(CMAKE_CXX_FLAGS_SANITIZE
    "-O1 -g1 -DRL_SANITIZE -fsanitize=address,undefined -fno-sanitize=vptr,function \
     -fno-sanitize-recover=all -fsanitize-coverage=inline-8bit-counters,pc-table")
set(CMAKE_CXX_FLAGS_THREADS "-g1 -DRL_THREAD_SANITIZER -fsanitize=thread")

# A project that fetches this one may name no build type, and still wants fast kernels.
add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")

# Contraction is off so that a result does not depend on what the compiler chose to fuse.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
                    -ffunction-sections -fdata-sections)

# The standard headers cost more than most files do, so a preset compiles files in batches.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)
function(compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With paths relative to the checkout, every clone shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
                                  ${CCACHE})
endif()
