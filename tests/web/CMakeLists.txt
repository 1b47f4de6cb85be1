# What the tests need under Emscripten. `tools/dev wasm` also runs test_page.py.

# The baker and the tests get what an old libc++ lacks. The runtime does not.
target_compile_options(osteon_bake PUBLIC "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/libcxx13.hpp")

# Node.js starts a thread only while its main thread is idle, so `main` gets one of its own.
target_link_options(osteon_test_support INTERFACE
  -O1 -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sINITIAL_MEMORY=1GB)
target_link_options(determinism-check PRIVATE -sNODERAWFS -sEXIT_RUNTIME -sINITIAL_MEMORY=64MB)
