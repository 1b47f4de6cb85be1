// Converts every model in a folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <vector>

namespace osteon::cli {

/// One model to convert, and how that went.
struct Job {
  std::filesystem::path input;
  std::filesystem::path output;
  std::string failure{};  ///< Empty if it succeeded.
  std::string dependency_rule{};
  std::uintmax_t output_bytes = 0;
  std::set<std::string> absent_names{};  ///< Those in the options that matched nothing.
};

/// One job for each model in `folder` or below it, sorted by path. The outputs mirror the
/// inputs under `output_folder`, and differ even where case is ignored. Throws if there is none.
std::vector<Job> plan_folder(const std::filesystem::path& folder,
                             const std::filesystem::path& output_folder);

/// Calls `convert` on each, on `thread_count` threads or, for 0, one for each processor, and shows
/// the progress. What `convert` throws is printed and becomes that job's failure.
void convert_all(const std::function<void(Job&)>& convert, std::uint32_t thread_count,
                 std::vector<Job>& jobs);

/// The names that matched nothing in any job that succeeded.
std::set<std::string> names_absent_from_all(const std::vector<Job>& jobs);

}  // namespace osteon::cli
