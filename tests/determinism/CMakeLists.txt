osteon_add_executable(determinism-check check.cpp)
target_link_libraries(determinism-check PRIVATE osteon::animator)
target_compile_options(determinism-check PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
set(check determinism-check ${CMAKE_CURRENT_SOURCE_DIR}/data)

# Builds the program and runs it, under the emulator of a cross build.
add_custom_target(check-determinism COMMAND ${check} USES_TERMINAL VERBATIM)

if(OSTEON_BUILD_IMPORT)
  osteon_add_executable(determinism-assets EXCLUDE_FROM_ALL make_assets.cpp)
  target_link_libraries(determinism-assets PRIVATE osteon_test_support)
endif()

if(OSTEON_DETERMINISTIC)
  add_test(NAME determinism COMMAND ${check})
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|aarch64)$")
  add_test(NAME determinism-needs-its-option COMMAND ${check})
  set_tests_properties(determinism-needs-its-option PROPERTIES PASS_REGULAR_EXPRESSION "DIFFERS")
endif()
