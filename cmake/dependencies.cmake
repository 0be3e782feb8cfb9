# The third-party libraries, each as a target rl::NAME. It is the system's copy, or else the pinned
# release. A library that is built here is static, and none of its files is installed.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies/releases.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies/recipes.cmake)

option(RUSHLIGHT_FETCH_ALL "Take the pinned releases even of libraries that the system has" OFF)

# Sets `found`, and if it is true makes `target` the system's copy.
function(take_from_system target found)
  cmake_parse_arguments("" "" "" "PACKAGE;HEADERS;SUFFIX;LIBRARY" ${ARGN})
  set(${found} FALSE PARENT_SCOPE)
  set(folders "")
  set(library "")
  if(_PACKAGE)
    find_package(${_PACKAGE} CONFIG QUIET)
    if(NOT ${_PACKAGE}_FOUND)
      return()
    endif()
    set(library ${_PACKAGE}::${_PACKAGE})
    set_target_properties(${target} PROPERTIES SYSTEM_VERSION "${${_PACKAGE}_VERSION}")
  endif()
  foreach(header ${_HEADERS})
    string(MAKE_C_IDENTIFIER RUSHLIGHT_FOLDER_OF_${header} folder)
    find_path(${folder} ${header} PATH_SUFFIXES ${_SUFFIX})
    if(NOT ${folder})
      return()
    endif()
    list(APPEND folders ${${folder}})
  endforeach()
  if(_LIBRARY)
    find_library(${target}_LIBRARY NAMES ${_LIBRARY})
    if(NOT ${target}_LIBRARY)
      return()
    endif()
    set(library ${${target}_LIBRARY})
  endif()
  target_include_directories(${target} SYSTEM INTERFACE ${folders})
  target_link_libraries(${target} INTERFACE ${library})
  set(${found} TRUE PARENT_SCOPE)
endfunction()

# The system's copy is CMake's PACKAGE, or HEADERS (perhaps in a folder SUFFIX) and a LIBRARY. In
# the release, the headers are in the folder INCLUDE. The target's property RELEASE_FOLDER says
# where the release is, if it was taken.
function(add_dependency name)
  cmake_parse_arguments("" "" "INCLUDE" "PACKAGE;HEADERS;SUFFIX;LIBRARY" ${ARGN})
  set(target rushlight_uses_${name})
  add_library(${target} INTERFACE)
  add_library(rl::${name} ALIAS ${target})
  set(found FALSE)
  if(NOT RUSHLIGHT_FETCH_ALL)
    take_from_system(${target} found PACKAGE ${_PACKAGE} HEADERS ${_HEADERS} SUFFIX ${_SUFFIX}
                     LIBRARY ${_LIBRARY})
  endif()
  if(NOT found)
    unpack_release(${name} ${PROJECT_BINARY_DIR}/releases folder)
    target_include_directories(${target} SYSTEM INTERFACE ${folder}/${_INCLUDE})
    set_target_properties(${target} PROPERTIES RELEASE_FOLDER ${folder})
    if(_LIBRARY)
      cmake_language(CALL build_${name} rushlight_builds_${name} ${folder})
      target_link_libraries(${target} INTERFACE rushlight_builds_${name})
      set(needs_c TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

set(needs_c FALSE)
# Only its headers: the kernels choose their instruction set themselves.
add_dependency(highway HEADERS hwy/highway.h INCLUDE .)
# The release gives only headers, since base/ has the compiled part of fmt 9.
add_dependency(fmt PACKAGE fmt INCLUDE include)
add_dependency(fast_float HEADERS fast_float/fast_float.h INCLUDE include)
add_dependency(eigen HEADERS Eigen/Core SUFFIX eigen3 INCLUDE .)
add_dependency(json PACKAGE nlohmann_json INCLUDE include)
# An exported program is megabytes of JSON, which it reads in place.
add_dependency(rapidjson HEADERS rapidjson/reader.h INCLUDE include)
# Static where possible: each shared library costs every run its start-up time.
add_dependency(deflate HEADERS libdeflate.h LIBRARY libdeflate.a deflate INCLUDE .)

if(RUSHLIGHT_BUILD_COMMAND)
  add_dependency(cli11 PACKAGE CLI11 INCLUDE include)
  add_dependency(utf8 HEADERS utf8.h SUFFIX utf8cpp INCLUDE source)
  # Debian keeps jconfig.h apart, in a folder for each architecture.
  add_dependency(jpeg HEADERS jpeglib.h jconfig.h LIBRARY libjpeg.a jpeg INCLUDE src)
  add_dependency(zlib HEADERS zlib.h LIBRARY libz.a z zlib INCLUDE .)
  add_dependency(png HEADERS png.h LIBRARY libpng16.a png16 png INCLUDE .)
  target_link_libraries(rushlight_uses_png INTERFACE rl::zlib)
endif()

if(needs_c)
  enable_language(C)
endif()
