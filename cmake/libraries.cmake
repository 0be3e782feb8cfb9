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
set_target_properties(rushlight_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${minor_version} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_link_libraries(rushlight_shared PRIVATE rl_api)
target_link_options(rushlight_shared PRIVATE ${shared_link_options})

get_directory_property(layers BUILDSYSTEM_TARGETS)
list(FILTER layers INCLUDE REGEX "^rl_")
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_public_library(rushlight_static STATIC static ${objects})
set(needed ${cxx_runtime} ${platform_libraries})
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
target_link_options(rushlight_static INTERFACE ${static_host_options})

add_library(rushlight_torch INTERFACE)
add_library(rushlight::torch ALIAS rushlight_torch)
set_target_properties(rushlight_torch PROPERTIES EXPORT_NAME torch)
target_include_directories(
  rushlight_torch INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/rushlight/libtorch>
                            $<BUILD_INTERFACE:${libtorch_folder}/include>
                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/rushlight/libtorch>)
target_link_libraries(rushlight_torch INTERFACE rushlight_shared)
