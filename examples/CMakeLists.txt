foreach(example animators file_to_vertices own_arrays third_person uneven_ground)
  osteon_add_executable(example-${example} ${example}.cpp)
endforeach()
target_link_libraries(example-animators PRIVATE osteon::animator osteon::bake)
target_link_libraries(example-file_to_vertices PRIVATE osteon::import)
target_link_libraries(example-own_arrays PRIVATE osteon::bake)
target_link_libraries(example-third_person PRIVATE osteon::animator)
target_link_libraries(example-uneven_ground PRIVATE osteon::import)

osteon_add_executable(example-c_interface c_interface.c)
set_target_properties(example-c_interface PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(example-c_interface PRIVATE osteon::c)

if(TARGET osteon_gl)
  # It calls OpenGL as a renderer does, so it alone links to the library.
  find_library(OSTEON_GL_LIBRARY NAMES OpenGL GL REQUIRED)
  osteon_add_executable(example-gl_skinning gl_skinning.cpp)
  target_link_libraries(example-gl_skinning PRIVATE
    osteon::import osteon_headless ${OSTEON_GL_LIBRARY})
endif()

if(OSTEON_BUILD_OPENMP)
  osteon_add_executable(example-crowd crowd.cpp)
  target_link_libraries(example-crowd PRIVATE osteon::import osteon::openmp)
endif()

if(TARGET osteon_vulkan)
  find_package(Vulkan REQUIRED)
  osteon_add_executable(example-vulkan_skinning vulkan_skinning.cpp)
  target_link_libraries(example-vulkan_skinning PRIVATE osteon::import osteon::vulkan osteon_headless Vulkan::Vulkan)
endif()

find_path(OSTEON_IRRLICHT_INCLUDE_DIR irrlicht/irrlicht.h)
find_library(OSTEON_IRRLICHT_LIBRARY Irrlicht)
if(OSTEON_IRRLICHT_INCLUDE_DIR AND OSTEON_IRRLICHT_LIBRARY)
  osteon_add_executable(example-irrlicht irrlicht.cpp)
  target_include_directories(example-irrlicht SYSTEM PRIVATE ${OSTEON_IRRLICHT_INCLUDE_DIR})
  target_link_libraries(example-irrlicht PRIVATE osteon::animator ${OSTEON_IRRLICHT_LIBRARY})
endif()
