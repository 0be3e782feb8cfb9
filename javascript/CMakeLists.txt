# Makes, in build/packages: the npm package's folder and tarball, and the page of examples/web.
find_program(TSC tsc REQUIRED)
find_program(NPM npm REQUIRED)

set(packages ${PROJECT_SOURCE_DIR}/build/packages)
set(package ${packages}/npm)
set(tarball ${packages}/rushlight-${PROJECT_VERSION}.tgz)
set(here ${CMAKE_CURRENT_BINARY_DIR})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/rushlight.d.ts)
file(READ src/rushlight.d.ts declarations)
string(REGEX MATCHALL "_rushlight_[a-z_]+" exports "${declarations}")
list(JOIN exports , exports)

add_executable(javascript_module buffers.cpp $<TARGET_OBJECTS:rl_api>)
set_target_properties(javascript_module PROPERTIES OUTPUT_NAME rushlight)
target_link_libraries(javascript_module PRIVATE rl_api)
# The package fetches the code and hands it over, so what is made for a page runs in Node too, and
# holds nothing of Node's for a bundler to trip on.
target_link_options(
  javascript_module PRIVATE --no-entry -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=${exports} -sEXPORTED_RUNTIME_METHODS=wasmMemory
  -sINCOMING_MODULE_JS_API=instantiateWasm,print)

configure_file(package.json package.json @ONLY)
write_licences(${here}/THIRD-PARTY-LICENSES)
set(files ${here}/rushlight.js ${here}/rushlight.wasm ${here}/package.json
          ${here}/THIRD-PARTY-LICENSES ${PROJECT_SOURCE_DIR}/LICENSE
          ${CMAKE_CURRENT_SOURCE_DIR}/README.md)
file(GLOB sources CONFIGURE_DEPENDS src/*.ts tsconfig.json)
set(inputs ${files})
list(FILTER inputs EXCLUDE REGEX "rushlight\\.(js|wasm)$")
add_custom_command(
  OUTPUT ${tarball}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}
  COMMAND ${TSC} --project ${CMAKE_CURRENT_SOURCE_DIR} --outDir ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${files} ${package}
  COMMAND ${NPM} pack ${package} --offline --silent --pack-destination ${packages}
  DEPENDS javascript_module ${sources} ${inputs}
  VERBATIM)

file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/web/*
     ${PROJECT_SOURCE_DIR}/examples/digits.*)
add_custom_command(
  OUTPUT ${packages}/web/index.html
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${packages}/web
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${package} ${packages}/web/rushlight
  COMMAND ${CMAKE_COMMAND} -E copy ${page} ${packages}/web
  DEPENDS ${tarball} ${page}
  VERBATIM)

add_custom_target(javascript ALL DEPENDS ${packages}/web/index.html)
