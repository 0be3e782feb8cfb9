# What other programs link: rushlight::rushlight, rushlight::static and rushlight::torch. They are
# made of the layers' own objects, so they cost no compiling.
include(GNUInstallDirs)

function(add_public_library target kind name)
  add_library(${target} ${kind} ${ARGN})
  add_library(rushlight::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME rushlight
                        LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # A project that is only C has no C++ compiler to ask this of.
  target_compile_features(${target} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
endfunction()

add_public_library(rushlight_shared SHARED rushlight $<TARGET_OBJECTS:rl_api>)
set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_compile_definitions(rl_api PRIVATE RUSHLIGHT_SONAME="${rushlight_soname}")
set_target_properties(rushlight_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                      LINK_DEPENDS ${exports})
target_link_libraries(rushlight_shared PRIVATE rl_api)
# It binds to its own symbols, so a second copy in the process cannot take them over, and it is
# never unloaded, since its worker threads never end.
target_link_options(rushlight_shared PRIVATE -Wl,--version-script=${exports} -Wl,-Bsymbolic
                    -Wl,-z,nodelete -Wl,--as-needed)
# The names of its private functions would add a fifth to its size.
target_link_options(rushlight_shared PRIVATE $<$<CONFIG:Release>:-Wl,--strip-all>)

# For a program or a module that holds the layers itself. It takes the library's soname and exports,
# so the operator libraries that it loads bind to it, and need no librushlight.so.
function(stand_in_for_library target)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:rl_api>)
  set_target_properties(${target} PROPERTIES NO_SONAME ON)
  target_link_options(${target} PRIVATE -Wl,-soname,${rushlight_soname})
  get_target_property(kind ${target} TYPE)
  if(kind STREQUAL "EXECUTABLE")
    set(api _ZN9rushlight* _ZNK9rushlight* _ZT?N9rushlight* rushlight_*)
    list(TRANSFORM api PREPEND -Wl,--export-dynamic-symbol=)
    target_link_options(${target} PRIVATE ${api})
  else()
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic -Wl,-z,nodelete)
  endif()
endfunction()

get_directory_property(layers BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^rl_")
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_public_library(rushlight_static STATIC static ${objects})
set(needed pthread ${CMAKE_DL_LIBS} m stdc++)
if(TARGET rushlight_builds_deflate)
  target_sources(rushlight_static PRIVATE $<TARGET_OBJECTS:rushlight_builds_deflate>)
else()
  list(PREPEND needed deflate)
endif()
# base/ has the compiled part of fmt 9, but not all of a later one's.
get_target_property(fmt_version rl::fmt SYSTEM_VERSION)
if(fmt_version AND fmt_version VERSION_GREATER_EQUAL 10)
  list(PREPEND needed fmt)
endif()
list(TRANSFORM needed PREPEND -l)
target_link_libraries(rushlight_static INTERFACE ${needed})
# The same for a plug-in that holds it.
target_link_options(rushlight_static INTERFACE -Wl,--exclude-libs,librushlight.a -Wl,-z,nodelete
                    -Wl,--gc-sections)

add_library(rushlight_torch INTERFACE)
add_library(rushlight::torch ALIAS rushlight_torch)
set_target_properties(rushlight_torch PROPERTIES EXPORT_NAME torch)
target_include_directories(
  rushlight_torch INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/rushlight/libtorch>
                            $<BUILD_INTERFACE:${libtorch_folder}/include>
                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/rushlight/libtorch>)
target_link_libraries(rushlight_torch INTERFACE rushlight_shared)
