#include "common/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/command.hpp"
#include "common/text.hpp"

namespace osteon::cli {

bool is_model(const std::filesystem::path& path) {
  constexpr std::string_view kExtensions[] = {".gltf", ".glb",  ".vrm",     ".fbx", ".dae",
                                              ".bvh",  ".x",    ".md5mesh", ".iqm", ".smd",
                                              ".b3d",  ".ms3d", ".obj"};
  return std::ranges::count(kExtensions, lower_case(path.extension())) > 0;
}

void refuse_to_overwrite(const std::filesystem::path& input, const std::filesystem::path& output) {
  std::error_code either_is_missing;
  if (std::filesystem::equivalent(input, output, either_is_missing)) {
    throw UsageError("the output would replace the input " + input.string());
  }
}

void refuse_source_name(const std::filesystem::path& output, std::string_view what,
                        std::string_view own_extension) {
  constexpr std::string_view kOtherSources[] = {
      ".3ds",  ".abc",  ".blend", ".bmp",  ".c4d",  ".dds",  ".exr", ".ini",
      ".jpeg", ".jpg",  ".json",  ".ktx2", ".ma",   ".max",  ".mb",  ".md5anim",
      ".mtl",  ".ply",  ".png",   ".psd",  ".stl",  ".tga",  ".tif", ".tiff",
      ".usd",  ".usda", ".usdc",  ".usdz", ".vrma", ".webp", ".zae"};
  std::error_code is_no_link;
  if (is_symlink(output, is_no_link)) {
    refuse_source_name(canonical(output, is_no_link), what, own_extension);
  }
  const std::string extension = lower_case(output.extension());
  if (extension != own_extension &&
      (is_model(output) || std::ranges::count(kOtherSources, extension) > 0)) {
    throw UsageError(fmt::format("{}: {}, not {}", output.string(), what, extension));
  }
}

}  // namespace osteon::cli
