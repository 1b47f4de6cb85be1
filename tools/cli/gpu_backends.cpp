#include "cli/gpu_backends.hpp"

#ifdef OSTEON_HAS_GL
#include "headless/gl_backend.hpp"
#endif
#ifdef OSTEON_HAS_VULKAN
#include "headless/vulkan_backend.hpp"
#endif

namespace osteon::cli {

std::unique_ptr<headless::Backend> open_gpu(BackendChoice choice) {
  switch (choice) {
    case BackendChoice::kCpu:
    case BackendChoice::kScalar:
      break;
    case BackendChoice::kGl:
    case BackendChoice::kGlVertex:
#ifdef OSTEON_HAS_GL
      return choice == BackendChoice::kGl
                 ? headless::make_gl_backend(gl::Stage::kCompute, headless::kGl43)
                 : headless::make_gl_backend(gl::Stage::kVertex, headless::kGl33);
#else
      throw Error("this build has no OpenGL back end; configure it with -DOSTEON_BUILD_GL=ON");
#endif
    case BackendChoice::kVulkan:
#ifdef OSTEON_HAS_VULKAN
      return headless::make_vulkan_backend();
#else
      throw Error("this build has no Vulkan back end; configure it with -DOSTEON_BUILD_VULKAN=ON");
#endif
  }
  return nullptr;
}

}  // namespace osteon::cli
