# Libraries that several offline targets use. The runtime needs none of them.

# Eigen has no version here, since asking for 3.4 would refuse 5.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# The header-only libraries for JSON, UTF and numbers. The last two have no one CMake package name.
find_path(OSTEON_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(OSTEON_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
add_library(osteon_text INTERFACE)
target_include_directories(osteon_text SYSTEM
  INTERFACE ${OSTEON_UTFCPP_INCLUDE_DIR} ${OSTEON_FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(osteon_text INTERFACE nlohmann_json::nlohmann_json)

# GLM under another name: a host's GLM, compiled with other defines, cannot replace its functions.
add_library(osteon_glm INTERFACE)
target_link_libraries(osteon_glm INTERFACE glm::glm)
target_compile_definitions(osteon_glm INTERFACE glm=osteon_glm)
