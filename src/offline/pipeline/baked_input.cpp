#include "offline/pipeline/baked_input.hpp"

#include <algorithm>
#include <fstream>

#include "offline/import/input.hpp"
#include "offline/import/resources.hpp"
#include "offline/import/text.hpp"
#include "runtime/core/access.hpp"
#include "runtime/format/format.hpp"

namespace osteon {

bool is_baked(const InputFile& file) {
  const std::string_view magic(format::kMagic, sizeof format::kMagic);
  std::string start(magic.size(), '\0');
  if (file.bytes) {
    start = as_text(*file.bytes).substr(0, magic.size());
  } else if (std::error_code error; is_regular_file(file.path, error)) {
    std::ifstream(file.path, std::ios::binary).read(start.data(), std::ssize(start));
  }
  return start == magic || ascii_lower(to_utf8(file.path.extension())) == ".osteon";
}

Space chosen_space(const Recipe& recipe, const Space& base) {
  return {recipe.up.value_or(base.up), recipe.handedness.value_or(base.handedness),
          recipe.units_per_metre.value_or(base.units_per_metre)};
}

BakedInput read_baked(const InputFile& file, const Recipe& recipe, const WarningHandler& warn) {
  const InputBytes content(file, kMaxFileBytes);
  return naming_file(file.path, [&] {
    Buffer aligned = value_or_throw(Buffer::create(content.bytes().size()));
    std::ranges::copy(content.bytes(), aligned.bytes().begin());
    const Asset asset = value_or_throw(Asset::open(aligned.bytes()));
    BakedInput input{unbake(asset), asset.skeleton().space(), {}};
    if (Access::scene(asset.skeleton()) == nullptr) {
      input.space = chosen_space(recipe, {});
      if (input.space != Space{}) {
        warn("it does not record its axes and unit, and is taken to have those asked for");
      }
    }
    input.joints = input.character.joints;
    change_basis(basis_from(input.space), input.character);
    return input;
  });
}

}  // namespace osteon
