osteon_add_test(c
  agreement_test.cpp
  argument_test.cpp
  memory_test.cpp
)
target_link_libraries(test-c PRIVATE osteon::c osteon::animator)
target_compile_definitions(test-c PRIVATE OSTEON_C_HEADER="${PROJECT_SOURCE_DIR}/include/osteon/osteon.h")
