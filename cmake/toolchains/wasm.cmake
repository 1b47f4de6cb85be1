# WebAssembly, from the Emscripten whose em-config is on the PATH. Programs run under Node.js.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT
  OUTPUT_VARIABLE emscripten_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# Emscripten 3.1.6 mistakes a Node.js that has `fetch` for a browser.
set(CMAKE_CROSSCOMPILING_EMULATOR node --require ${CMAKE_CURRENT_LIST_DIR}/without_fetch.cjs)
include(${emscripten_root}/cmake/Modules/Platform/Emscripten.cmake)
