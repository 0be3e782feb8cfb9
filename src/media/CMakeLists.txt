# Only the command links this layer, so neither the libraries nor the Python module hold a codec.
add_layer(media . rl_api)
compile_alone(codecs/jpeg.cpp codecs/png.cpp)
target_link_libraries(rl_media PRIVATE rl::jpeg rl::png rl::json rl::rapidjson rl::utf8)
target_compile_options(rl_media PRIVATE $<$<CONFIG:Sanitize>:-fsanitize-coverage=trace-cmp>)
