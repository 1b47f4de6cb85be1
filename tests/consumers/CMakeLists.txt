# The folders here are projects of their own. The tests copy them out of the checkout to build them.
if(NOT OSTEON_INSTALL OR NOT TARGET osteon OR CMAKE_CROSSCOMPILING OR
   NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(environment
  OSTEON_BUILD=${PROJECT_BINARY_DIR} OSTEON_COMMAND=$<TARGET_FILE:osteon>
  CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
set(routes Installed Fetched)
find_program(OSTEON_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(OSTEON_DPKG_SHLIBDEPS)
  list(APPEND routes Deb)
endif()
foreach(route IN LISTS routes)
  string(TOLOWER consumers-${route} name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest test_consumers.${route}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" COST 50)
endforeach()
