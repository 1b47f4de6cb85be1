# The `package` target: one Debian package of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The osteon project")
set(CPACK_PACKAGE_DESCRIPTION "The libraries, their headers and the osteon command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET osteon-viewer)
  # Opened at run time, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1-mesa-dri, libopengl0")
endif()
if(TARGET osteon_import AND NOT BUILD_SHARED_LIBS)
  # For a program that links to osteon::import.
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS draco libassimp-dev libdraco-dev libfmt-dev
    libmeshoptimizer-dev libminizip-dev libpugixml-dev zlib1g-dev)
endif()
include(CPack)
