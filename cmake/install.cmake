# `cmake --install`, and CPack's .deb and .tar.gz. No installed file knows where it is.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS rushlight_shared rushlight_static rushlight_torch EXPORT rushlight)
if(RUSHLIGHT_BUILD_COMMAND)
  install(TARGETS rushlight)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install_libtorch_layout()
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rushlight)
install(EXPORT rushlight NAMESPACE rushlight:: FILE rushlight-config.cmake
        DESTINATION ${config_folder})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/rushlight-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rushlight-config-version.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH prefix_from_pc_folder /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
string(REGEX REPLACE "/$" "" prefix_from_pc_folder ${prefix_from_pc_folder})
get_target_property(private_libraries rushlight_static INTERFACE_LINK_LIBRARIES)
list(JOIN private_libraries " " private_libraries)
configure_file(${CMAKE_CURRENT_LIST_DIR}/rushlight.pc.in ${PROJECT_BINARY_DIR}/rushlight.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/rushlight.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
  set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The rushlight project")
  set(CPACK_PACKAGE_DESCRIPTION "The command, the C and C++ libraries, and their headers.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libdeflate-dev)
  include(CPack)
endif()
