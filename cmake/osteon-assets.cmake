# osteon_convert(OUTPUT hero.osteon MODEL hero.glb [CLIPS walk.fbx...] [OPTIONS --root-motion...])
#
# Adds the rule that runs `osteon convert`. It runs for a target that lists OUTPUT among its sources
# or dependencies, and again when the command or any file that it read has changed. A relative
# OUTPUT is in the current binary folder; other paths start from the current source folder.

cmake_policy(VERSION 3.22)

set(OSTEON_COMMAND "" CACHE FILEPATH "The osteon command that converts assets, if not the package's own")

function(osteon_convert)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "OUTPUT;MODEL" "CLIPS;OPTIONS")
  if(NOT arg_OUTPUT OR NOT arg_MODEL OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: osteon_convert(OUTPUT file MODEL file [CLIPS file...] [OPTIONS option...])")
  endif()

  if(OSTEON_COMMAND)
    set(command "${OSTEON_COMMAND}")
  elseif(TARGET osteon::command AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(command osteon::command)
  else()
    message(FATAL_ERROR "osteon_convert needs an osteon command that runs on this machine. Set "
      "OSTEON_COMMAND to the path of one, or build osteon with OSTEON_BUILD_TOOLS=ON.")
  endif()

  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  cmake_path(GET arg_OUTPUT FILENAME name)
  set(inputs "")
  foreach(input IN LISTS arg_MODEL arg_CLIPS)
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    list(APPEND inputs "${input}")
  endforeach()
  # Not beside the output, whose folder a game may ship whole.
  string(MD5 key "${arg_OUTPUT}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/osteon-${key}.d")

  add_custom_command(OUTPUT "${arg_OUTPUT}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${command}" convert ${inputs} ${arg_OPTIONS} -o "${arg_OUTPUT}" --depfile "${depfile}"
    DEPENDS "${command}" ${inputs}
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Converting ${name}"
    VERBATIM)
endfunction()
