# Lets a cross build use the header-only libraries of the machine that it runs on.
include_guard()

# Finds the folder that holds `header`, such as hwy/highway.h, and stores it in the cache variable
# `cached`. Sets `result` to a folder to put on the include path. In a cross build that is a copy of
# the one library, because the original stands among this machine's C library headers.
function(osteon_find_host_headers cached header result)
  find_path(${cached} ${header} PATHS /usr/local/include /usr/include PATH_SUFFIXES ${ARGN}
    CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT ${cached})
    message(FATAL_ERROR "osteon needs the header ${header} to build, though no library with it. "
      "Install the package that has it (see osteon's docs/guide/linking.md), or set ${cached} to the "
      "folder that holds ${header}.")
  endif()
  set(folder ${${cached}})
  if(CMAKE_CROSSCOMPILING)
    cmake_path(GET header PARENT_PATH library)
    set(folder ${PROJECT_BINARY_DIR}/host_headers)
    file(COPY ${${cached}}/${library} DESTINATION ${folder})
  endif()
  set(${result} ${folder} PARENT_SCOPE)
endfunction()
