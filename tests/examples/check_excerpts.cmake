# Fails unless each C or C++ block of PAGE is part of a function in an EXAMPLE, which is compiled and run.

foreach(path IN LISTS EXAMPLE)
  file(READ ${path} text)
  string(APPEND example "${text}")
endforeach()
string(REPLACE "\n  " "\n" example "${example}")
file(READ ${PAGE} rest)
if(NOT rest MATCHES "```cp*\n")
  message(FATAL_ERROR "${PAGE} shows no code")
endif()

while(rest MATCHES "```cp*(\n[^`]*)```(.*)")
  set(rest "${CMAKE_MATCH_2}")
  string(FIND "${example}" "${CMAKE_MATCH_1}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "${PAGE} shows code that ${EXAMPLE} lacks:${CMAKE_MATCH_1}")
  endif()
endwhile()
