# Fails unless the README shows the body of the example's main(), which is compiled and run.

file(READ ${ROOT}/examples/file_to_vertices.cpp example)
string(REGEX REPLACE "^.*\nint main\\(\\) {(\n.*\n)}\n$" "\\1" body "${example}")
string(REPLACE "\n  " "\n" body "${body}")

file(READ ${ROOT}/README.md readme)
string(FIND "${readme}" "```cpp${body}```" position)
if(position EQUAL -1)
  message(FATAL_ERROR "README.md should show examples/file_to_vertices.cpp as:${body}")
endif()
