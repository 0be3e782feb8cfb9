# Compiles the files that match `pattern` into `target`, as text. `function`, which `header`
# declares, gives a file's text for its name without the extension.
function(embed_texts target pattern header function)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(code "#include \"${header}\"\n\nstd::string_view ${function}(std::string_view name) {\n")
  foreach(file ${files})
    get_filename_component(name ${file} NAME_WLE)
    file(READ ${file} text)
    string(APPEND code "  if (name == \"${name}\") return R\"embedded(${text})embedded\";\n")
  endforeach()
  string(APPEND code "  return {};\n}\n")
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${target}_texts.cpp)
  # Through a copy, so that unchanged texts are not compiled again.
  file(WRITE ${output}.new "${code}")
  configure_file(${output}.new ${output} COPYONLY)
  target_sources(${target} PRIVATE ${output})
  compile_alone(${output})
endfunction()
