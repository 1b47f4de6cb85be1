#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace osteon::bench {

/// One step of a frame, done by osteon and by the textbook version from the same inputs.
struct Stage {
  std::string name;
  std::size_t items = 0;  ///< How many of `unit` one call handles.
  std::string unit;
  std::function<void()> osteon{};
  std::function<void()> textbook{};  ///< Empty where there is no textbook version.
  /// Whether the outputs of the two agree, after each has run.
  std::function<bool()> agree{};
};

struct Workload {
  std::string description;
  std::vector<Stage> stages;  ///< Only those that the model has data for.
};

/// Imports and bakes `model`. Throws if that fails or the two sides of a stage disagree.
Workload load_workload(const std::filesystem::path& model);

}  // namespace osteon::bench
