# Contexts and devices with no window, for the command, the tests, the benchmarks and the examples.
# Drivers are opened at run time, so those programs start on machines that have none.
add_library(osteon_headless STATIC)
osteon_configure_target(osteon_headless)
target_include_directories(osteon_headless PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(osteon_headless PUBLIC osteon::gpu PRIVATE ${CMAKE_DL_LIBS})

if(TARGET osteon_gl)
  find_path(OSTEON_EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
  find_path(OSTEON_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)
  target_sources(osteon_headless PRIVATE gl_backend.cpp gl_context.cpp)
  target_include_directories(osteon_headless SYSTEM
    PUBLIC ${OSTEON_GL_INCLUDE_DIR} PRIVATE ${OSTEON_EGL_INCLUDE_DIR})
  target_compile_definitions(osteon_headless PUBLIC OSTEON_HAS_GL)
  target_link_libraries(osteon_headless PUBLIC osteon::gl)
endif()

if(TARGET osteon_vulkan)
  target_sources(osteon_headless PRIVATE vulkan_backend.cpp vulkan_device.cpp)
  target_include_directories(osteon_headless PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(osteon_headless PUBLIC OSTEON_HAS_VULKAN)
  target_link_libraries(osteon_headless PUBLIC osteon::vulkan)
endif()
