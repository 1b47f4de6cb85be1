find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# A line for each library: its name, then all that it links to.
set(links "")
get_property(components GLOBAL PROPERTY OSTEON_COMPONENTS)
foreach(component IN LISTS components)
  get_target_property(own osteon_${component} LINK_LIBRARIES)
  get_target_property(passed_on osteon_${component} INTERFACE_LINK_LIBRARIES)
  set(words ${component} ${own} ${passed_on})
  list(FILTER words EXCLUDE REGEX "-NOTFOUND$|^::@")
  list(JOIN words "\t" line)
  string(APPEND links "${line}\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/links.txt "${links}")

add_test(NAME layers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/layers.py
  ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/links.txt)
add_test(NAME layers-can-fail COMMAND Python3::Interpreter -B -m unittest test_layers
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
