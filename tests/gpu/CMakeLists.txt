# These need a driver for each back end that is built. A missing one fails them.
if(NOT TARGET osteon_headless)
  return()
endif()

osteon_add_test(gpu cases.cpp job_test.cpp)
target_link_libraries(test-gpu PRIVATE osteon_headless)
if(TARGET osteon_gl)
  target_sources(test-gpu PRIVATE
    baked_clips_test.cpp gl_agreement_test.cpp gl_driver.cpp gl_host_test.cpp)
  target_link_libraries(test-gpu PRIVATE osteon::import)
endif()
if(TARGET osteon_vulkan)
  target_sources(test-gpu PRIVATE vulkan_test.cpp)
  # Without this, recent validation layers ignore what a shader reads and writes.
  set_tests_properties(gpu PROPERTIES
    ENVIRONMENT VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)
endif()
