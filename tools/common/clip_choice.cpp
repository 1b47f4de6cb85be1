#include "common/clip_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

std::string list_clips(const std::vector<std::string_view>& names) {
  constexpr std::size_t kMostListed = 20;
  std::string text = names.empty() ? "the file has no clips" : "its clips are";
  for (std::size_t index = 0; index < std::min(names.size(), kMostListed); ++index) {
    text += fmt::format("{} {} '{}'", index == 0 ? "" : ",", index, names[index]);
  }
  if (names.size() > kMostListed) {
    text += fmt::format(" and {} more", names.size() - kMostListed);
  }
  return text;
}

}  // namespace

std::uint32_t find_clip(const std::vector<std::string_view>& names,
                        const std::optional<std::string>& name,
                        std::optional<std::uint32_t> index) {
  const auto found =
      index ? *index : static_cast<std::uint32_t>(std::ranges::find(names, *name) - names.begin());
  if (found >= names.size()) {
    const std::string wanted = name ? "'" + *name + "'" : std::to_string(found);
    throw Error(fmt::format("no clip {}; {}", wanted, list_clips(names)));
  }
  return found;
}

std::uint32_t find_clip(const Asset& asset, const std::optional<std::string>& name,
                        std::optional<std::uint32_t> index) {
  std::vector<std::string_view> names(asset.clip_count());
  for (std::uint32_t clip = 0; clip < names.size(); ++clip) {
    names[clip] = asset.clip(clip).name();
  }
  return find_clip(names, name, index);
}

}  // namespace osteon::cli
