osteon_require_package(OSTEON_BUILD_OPENMP OpenMP COMPONENTS CXX)

osteon_add_library(openmp executor.cpp)
target_link_libraries(osteon_openmp PUBLIC osteon::runtime PRIVATE OpenMP::OpenMP_CXX)
