# How the releases that are more than headers are built. Their own projects would add install rules
# and options to this one, and libjpeg-turbo's refuses to be part of another.

function(add_c_library target)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF C_VISIBILITY_PRESET hidden
                        EXPORT_COMPILE_COMMANDS OFF
                        C_COMPILER_LAUNCHER "${CMAKE_CXX_COMPILER_LAUNCHER}")
  target_compile_options(${target} PRIVATE -w)
endfunction()

function(build_deflate target folder)
  file(GLOB_RECURSE sources ${folder}/lib/*.c)
  add_c_library(${target} ${sources})
endfunction()

function(build_zlib target folder)
  file(GLOB sources ${folder}/*.c)
  list(FILTER sources EXCLUDE REGEX "/gz[a-z]+\\.c$")
  add_c_library(${target} ${sources})
endfunction()

function(build_png target folder)
  file(GLOB sources ${folder}/png*.c ${folder}/arm/*.c)
  list(REMOVE_ITEM sources ${folder}/pngtest.c)
  add_c_library(${target} ${sources})
  set(generated ${PROJECT_BINARY_DIR}/releases/${target})
  configure_file(${folder}/scripts/pnglibconf.h.prebuilt ${generated}/pnglibconf.h COPYONLY)
  target_include_directories(${target} SYSTEM PUBLIC ${generated})
  target_link_libraries(${target} PRIVATE rl::zlib)
endfunction()

# Without its SIMD code, which needs an assembler.
function(build_jpeg target folder)
  set(sources jaricom jcapimin jcarith jchuff jcicc jcinit jclhuff jcmarker jcmaster jcomapi jcparam
              jcphuff jctrans jdapimin jdarith jdatadst jdatasrc jdhuff jdicc jdinput jdlhuff
              jdmarker jdmaster jdphuff jdtrans jerror jfdctflt jmemmgr jmemnobs jpeg_nbits)
  list(TRANSFORM sources REPLACE ".+" "${folder}/src/\\0.c")
  file(GLOB for_each_precision ${folder}/src/wrapper/j*.c)
  add_c_library(${target} ${sources} ${for_each_precision})

  set(VERSION 3.1.3)
  set(LIBJPEG_TURBO_VERSION_NUMBER 3001003)
  set(COPYRIGHT_YEAR 1991-2025)
  set(BUILD rushlight)
  set(CMAKE_PROJECT_NAME libjpeg-turbo)
  set(JPEG_LIB_VERSION 62)
  set(C_ARITH_CODING_SUPPORTED ON)
  set(D_ARITH_CODING_SUPPORTED ON)
  set(WITH_SIMD OFF)
  set(HIDDEN "")
  set(INLINE "inline __attribute__((always_inline))")
  set(THREAD_LOCAL _Thread_local)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(generated ${PROJECT_BINARY_DIR}/releases/${target})
  foreach(header jconfig.h jconfigint.h jversion.h)
    configure_file(${folder}/src/${header}.in ${generated}/${header})
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC ${generated})
endfunction()
