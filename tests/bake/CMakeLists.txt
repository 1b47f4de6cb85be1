osteon_add_test(raw
  edit_test.cpp
  file_test.cpp
  validate_test.cpp
)
