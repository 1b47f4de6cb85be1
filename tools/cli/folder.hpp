// Converts every model in a folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace osteon::cli {

struct Conversion {
  std::filesystem::path input;
  std::filesystem::path output;
  std::string failure{};  ///< Empty if it succeeded.
  std::string dependency_rule{};
  std::uintmax_t output_bytes = 0;
};

/// Whether the extension is a source model's.
bool is_model(const std::filesystem::path& path);

/// One conversion for each model in `folder` or below it, sorted by path. The outputs mirror the
/// inputs under `output_folder`, and differ even where case is ignored. Throws if there is none.
std::vector<Conversion> plan_folder(const std::filesystem::path& folder,
                                    const std::filesystem::path& output_folder);

/// Calls `convert` on each, on `jobs` threads or, for 0, one for each processor, and shows the
/// progress. What `convert` throws is printed and becomes that conversion's failure.
void convert_all(const std::function<void(Conversion&)>& convert, std::uint32_t jobs,
                 std::vector<Conversion>& conversions);

}  // namespace osteon::cli
