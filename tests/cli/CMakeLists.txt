# Black-box tests of the command. They are in Python, so that they cost no compile time.
if(NOT TARGET osteon)
  return()
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# Adds a test that runs `tests`: a module, or one of its classes or methods.
function(osteon_add_command_test name tests)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${tests}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "OSTEON_COMMAND=$<TARGET_FILE:osteon>")
endfunction()

set(topics combine demo export graph info mirror play pose rig_map retarget_map safety shipping
  springs usage)
if(OSTEON_WITH_ASSIMP)
  list(APPEND topics awkward_files bad_input convert pipelines)
endif()
foreach(topic IN LISTS topics)
  osteon_add_command_test(cli-${topic} test_${topic})
endforeach()

foreach(library ASSIMP DRACO MESHOPTIMIZER)
  if(NOT OSTEON_WITH_${library})
    string(TOLOWER ${library} name)
    osteon_add_command_test(cli-without-${name} test_switched_off.SwitchedOff.test_${name})
    set(lacks_a_format ON)
  endif()
endforeach()

if(TARGET osteon-viewer)
  osteon_add_command_test(cli-render test_render)
endif()

set(routes direct converted)
if(TARGET osteon_gl)
  osteon_add_command_test(cli-gl test_gpu.OpenGl)
  list(APPEND routes gl)
endif()
if(TARGET osteon_vulkan)
  osteon_add_command_test(cli-vulkan test_gpu.Vulkan)
  list(APPEND routes vulkan)
endif()
if(lacks_a_format)
  return()
endif()
foreach(route IN LISTS routes)
  osteon_add_command_test(corpus-${route} test_corpus.Corpus.test_${route})
  set_tests_properties(corpus-${route} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=1\\)")
endforeach()
# The longest tests start first, so that the jobs end together.
set_tests_properties(corpus-direct corpus-converted PROPERTIES COST 100)
