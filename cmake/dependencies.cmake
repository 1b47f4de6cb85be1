# Libraries that several offline targets use. The runtime needs none of them.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# GLM under another name: a host's GLM, compiled with other defines, cannot replace its functions.
add_library(osteon_glm INTERFACE)
target_link_libraries(osteon_glm INTERFACE glm::glm)
target_compile_definitions(osteon_glm INTERFACE glm=osteon_glm)
