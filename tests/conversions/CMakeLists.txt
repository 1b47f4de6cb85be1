# A library's defines must agree throughout a program, so each set has a program of its own.
function(osteon_add_conversion_test name source library)
  osteon_add_executable(conversions-${name} ${source})
  target_include_directories(conversions-${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(conversions-${name} PRIVATE ${library})
  target_compile_definitions(conversions-${name} PRIVATE ${ARGN})
  target_compile_options(conversions-${name} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
  add_test(NAME conversions-${name} COMMAND conversions-${name})
endfunction()

osteon_add_conversion_test(glm glm.cpp glm::glm)
osteon_add_conversion_test(glm-aligned glm.cpp glm::glm
  GLM_FORCE_INTRINSICS GLM_FORCE_DEFAULT_ALIGNED_GENTYPES GLM_FORCE_SWIZZLE)
osteon_add_conversion_test(glm-wxyz glm.cpp glm::glm
  GLM_FORCE_QUAT_DATA_WXYZ GLM_FORCE_XYZW_ONLY GLM_FORCE_EXPLICIT_CTOR GLM_FORCE_SIZE_T_LENGTH
  GLM_FORCE_LEFT_HANDED GLM_FORCE_CTOR_INIT)
osteon_add_conversion_test(eigen eigen.cpp Eigen3::Eigen EIGEN_DEFAULT_TO_ROW_MAJOR)
