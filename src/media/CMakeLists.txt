# Only the command links this layer, so neither the libraries nor the Python module hold a codec.
add_layer(media . rl_api)
compile_alone(codecs/jpeg.cpp codecs/png.cpp)

# Static where possible: each shared library costs every run its start-up time.
find_library(JPEG_LIBRARY NAMES libjpeg.a jpeg REQUIRED)
find_library(PNG_LIBRARY NAMES libpng16.a png16 png REQUIRED)
find_library(ZLIB_LIBRARY NAMES libz.a z zlib REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
# Debian keeps this header of libjpeg apart, in a folder for each architecture.
find_path(JPEG_CONFIG_DIR jconfig.h REQUIRED)
find_path(UTF8_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_link_libraries(rl_media PRIVATE JPEG::JPEG PNG::PNG nlohmann_json::nlohmann_json)
target_include_directories(rl_media SYSTEM PRIVATE ${JPEG_CONFIG_DIR} ${UTF8_INCLUDE_DIR}
                                                   ${RAPIDJSON_INCLUDE_DIR})
target_compile_options(rl_media PRIVATE $<$<CONFIG:Sanitize>:-fsanitize-coverage=trace-cmp>)
