osteon_add_test(import
  decompose_test.cpp
)
target_link_libraries(test-import PRIVATE osteon::import fmt::fmt)
