find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
# A domain of its own keeps its types from those of other packages that use nanobind.
# STABLE_ABI takes effect in a wheel for Python 3.12 or later.
nanobind_add_module(python_module NB_DOMAIN rushlight NB_SUPPRESS_WARNINGS NOMINSIZE STABLE_ABI
                    ${sources})
# The linters read the compile commands, and nanobind's own sources are not theirs to judge.
get_directory_property(nanobind_library BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM nanobind_library python_module)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(python_module PRIVATE rl_api Python::NumPy)
stand_in_for_library(python_module)
set(package ${PROJECT_BINARY_DIR}/python/rushlight)
set_target_properties(python_module PROPERTIES OUTPUT_NAME _native
                      LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  install(TARGETS python_module DESTINATION rushlight)
  install(TARGETS rushlight DESTINATION ${SKBUILD_SCRIPTS_DIR})
  set(licences_file ${CMAKE_CURRENT_BINARY_DIR}/THIRD-PARTY-LICENSES)
  write_licences(${licences_file} WITH_COMMAND WITH_PYTHON)
  install(FILES ${licences_file} DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
else()
  # With build/python on PYTHONPATH, the package runs from the checkout.
  file(MAKE_DIRECTORY ${package})
  file(GLOB files CONFIGURE_DEPENDS rushlight/*.py rushlight/*.pyi rushlight/py.typed)
  foreach(file ${files})
    get_filename_component(name ${file} NAME)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
