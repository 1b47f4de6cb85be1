#include "cli/gpu_backends.hpp"

#if defined(OSTEON_HAS_GL)
#include "headless/gl_backend.hpp"
#endif
#if defined(OSTEON_HAS_VULKAN)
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
#if defined(OSTEON_HAS_GL)
      return choice == BackendChoice::kGl
                 ? headless::make_gl_backend(gl::Stage::kCompute, headless::kGl43)
                 : headless::make_gl_backend(gl::Stage::kVertex, headless::kGl33);
#else
      throw Error("this build has no OpenGL back end; configure it with -DOSTEON_BUILD_GL=ON");
#endif
    case BackendChoice::kVulkan:
#if defined(OSTEON_HAS_VULKAN)
      return headless::make_vulkan_backend();
#else
      throw Error("this build has no Vulkan back end; configure it with -DOSTEON_BUILD_VULKAN=ON");
#endif
  }
  return nullptr;
}

}  // namespace osteon::cli
