# The pinned releases of the third-party libraries, and how to get them.

set(RUSHLIGHT_SOURCES "$ENV{RUSHLIGHT_SOURCES}" CACHE PATH
    "A folder with the pinned releases, which are then not downloaded")

# `archive` is the release's name in RUSHLIGHT_SOURCES. It holds one folder, of the same name.
macro(pin_release name archive url sha256)
  set(${name}_release ${archive} ${url} ${sha256})
endmacro()

pin_release(highway highway-1.0.3.tar.gz
            https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
            566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
pin_release(fmt fmt-9.1.0.tar.gz
            https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz
            5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
pin_release(fast_float fast_float-8.0.0.tar.gz
            https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.0.tar.gz
            f312f2dc34c61e665f4b132c0307d6f70ad9420185fa831911bc24408acf625d)
pin_release(eigen eigen-3.4.0.tar.bz2
            https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.bz2
            b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626)
pin_release(json json-3.11.3.tar.gz
            https://github.com/nlohmann/json/archive/refs/tags/v3.11.3.tar.gz
            0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
pin_release(rapidjson rapidjson-1.1.0.tar.gz
            https://github.com/Tencent/rapidjson/archive/refs/tags/v1.1.0.tar.gz
            bf7ced29704a1e696fbccf2a2b4ea068e7774fa37f6d7dd4039d0787f8bed98e)
pin_release(deflate libdeflate-1.25.tar.gz
            https://github.com/ebiggers/libdeflate/archive/refs/tags/v1.25.tar.gz
            d11473c1ad4c57d874695e8026865e38b47116bbcb872bfc622ec8f37a86017d)
pin_release(cli11 CLI11-2.1.2.tar.gz
            https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
            26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
pin_release(utf8 utfcpp-4.0.5.tar.gz
            https://github.com/nemtrif/utfcpp/archive/refs/tags/v4.0.5.tar.gz
            ffc668a310e77607d393f3c18b32715f223da1eac4c4d6e0579a11df8e6b59cf)
pin_release(jpeg libjpeg-turbo-3.1.3.tar.gz
            https://github.com/libjpeg-turbo/libjpeg-turbo/archive/refs/tags/3.1.3.tar.gz
            3a13a5ba767dc8264bc40b185e41368a80d5d5f945944d1dbaa4b2fb0099f4e5)
pin_release(zlib zlib-1.3.2.tar.gz
            https://github.com/madler/zlib/releases/download/v1.3.2/zlib-1.3.2.tar.gz
            bb329a0a2cd0274d05519d61c667c062e06990d72e125ee2dfa8de64f0119d16)
pin_release(png libpng-1.6.58.tar.gz
            https://github.com/pnggroup/libpng/archive/refs/tags/v1.6.58.tar.gz
            a9d4df463d36a6e5f9c29bd6f4967312d17e996c1854f3511f833924eb1993cf)

# Unpacks a release under `parent`, and sets `result` to its folder. One that lies unpacked in
# RUSHLIGHT_SOURCES is taken as it is, so that a patched copy can stand in.
function(unpack_release name parent result)
  list(POP_FRONT ${name}_release archive url sha256)
  string(REGEX REPLACE "\\.tar\\.[a-z0-9]+$" "" folder ${archive})
  if(RUSHLIGHT_SOURCES AND IS_DIRECTORY ${RUSHLIGHT_SOURCES}/${folder})
    message(STATUS "Taking ${RUSHLIGHT_SOURCES}/${folder} as it is, with no hash to check")
    set(${result} ${RUSHLIGHT_SOURCES}/${folder} PARENT_SCOPE)
    return()
  endif()
  set(${result} ${parent}/${folder} PARENT_SCOPE)
  if(IS_DIRECTORY ${parent}/${folder})
    return()
  endif()

  set(staging ${parent}/staging)
  file(REMOVE_RECURSE ${staging})
  if(RUSHLIGHT_SOURCES)
    set(path ${RUSHLIGHT_SOURCES}/${archive})
    if(NOT EXISTS ${path})
      message(FATAL_ERROR "There is no ${path}. Save ${url} under that name.")
    endif()
  else()
    set(path ${staging}/${archive})
    message(STATUS "Downloading ${url}")
    file(DOWNLOAD ${url} ${path} STATUS status INACTIVITY_TIMEOUT 60)
    list(POP_FRONT status failed reason)
    if(failed)
      message(FATAL_ERROR "Cannot download ${url}: ${reason}. Install the library, or save that "
                          "file as ${archive} in a folder and set RUSHLIGHT_SOURCES to the folder.")
    endif()
  endif()
  file(SHA256 ${path} actual)
  if(NOT actual STREQUAL sha256)
    message(FATAL_ERROR "${path} is not the pinned release: its SHA-256 is ${actual}, not ${sha256}.")
  endif()
  # Moved into place when whole, so that an interrupted run leaves nothing that passes for it.
  file(ARCHIVE_EXTRACT INPUT ${path} DESTINATION ${staging})
  file(RENAME ${staging}/${folder} ${parent}/${folder})
  file(REMOVE_RECURSE ${staging})
endfunction()
