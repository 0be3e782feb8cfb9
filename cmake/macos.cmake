# Cross-builds for macOS with Zig's Clang, which comes with the system's C headers and with libc++.
# On a Mac, the `release` preset needs no toolchain file.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(target -target aarch64-macos)
set(zig $ENV{ZIG})
set(CMAKE_C_COMPILER ${zig} cc ${target})
set(CMAKE_CXX_COMPILER ${zig} c++ ${target})
# The system's <math.h> asks for a part of <float.h>, after which this libc++ withholds the rest.
set(CMAKE_CXX_FLAGS_INIT "-U__STRICT_ANSI__ -include float.h")
find_program(CMAKE_AR llvm-ar REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL NAMES llvm-install-name-tool llvm-install-name-tool-14 REQUIRED)
