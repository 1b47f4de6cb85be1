#include "osteon/convert.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "offline/import/input.hpp"
#include "offline/pipeline/baked_input.hpp"
#include "offline/pipeline/edits.hpp"
#include "offline/raw/loose_clips.hpp"
#include "osteon/combine.hpp"

namespace osteon {
namespace {

/// Finds the mistakes that need no file, and names their field.
void check_recipe(const Recipe& recipe) {
  if (recipe.model.path.empty() && !recipe.model.bytes) {
    throw Error("the recipe has no model");
  }
  if (recipe.map_file && recipe.clip_files.empty() && !recipe.skeleton_file) {
    throw Error(recipe.map_file->path.string() + ": a rig map needs a file of clips to retarget");
  }
  const auto require_positive = [](std::string_view field, double value, bool may_be_zero) {
    if (!std::isfinite(value) || value < 0 || (value == 0 && !may_be_zero)) {
      throw Error(fmt::format("the recipe's {} must be positive, not {}", field, value));
    }
  };
  require_positive("source_scale", recipe.source_scale, false);
  require_positive("units_per_metre", recipe.units_per_metre.value_or(1), false);
  require_positive("max_error_mm", recipe.max_error_mm, true);
  require_positive("sample_rate_hz", recipe.sample_rate_hz, true);
  for (const ClipName& rename : recipe.renames) {
    if (rename.new_name.empty()) {
      throw Error(fmt::format("the recipe renames clip '{}' to nothing", rename.clip));
    }
  }
}

double default_max_error_mm(const RawCharacter& character) {
  return default_max_error(character) / character.space.units_per_metre * 1000;
}

/// Such a bound was probably typed in metres, and would take minutes.
void warn_or_refuse_tiny_bound(const RawCharacter& character, const Recipe& recipe,
                               const WarningHandler& warn) {
  // A finer bound than this is rare at any size, so the usual conversion is spared the check.
  constexpr double kFineMm = 0.005;
  if (recipe.max_error_mm <= 0 || recipe.max_error_mm >= kFineMm) {
    return;
  }
  validate(character);
  const double usual_mm = default_max_error_mm(character);
  const std::string hint =
      fmt::format("the bound is in millimetres, and is {:.2g} by default", usual_mm);
  // At a 200th of the usual bound, a model's floats are a few steps apart.
  if (recipe.max_error_mm < usual_mm / 200) {
    throw Error(fmt::format("32-bit floats cannot hold an error of {:g} mm at its size; {}",
                            recipe.max_error_mm, hint));
  }
  if (recipe.max_error_mm < usual_mm / 20) {
    warn(fmt::format("an error of {:g} mm makes clips large and slow to bake; {}",
                     recipe.max_error_mm, hint));
  }
}

class Assembler {
 public:
  Assembler(const Recipe& recipe, const ConvertCallbacks& callbacks)
      : recipe_(recipe), callbacks_(callbacks) {}

  RawCharacter assemble() {
    RawCharacter character =
        recipe_.skeleton_file ? bind_to_skeleton(*recipe_.skeleton_file) : combine();
    ConvertCallbacks about_model = callbacks_;
    about_model.on_warning = warnings_of(recipe_.model);
    naming_file(recipe_.model.path, [&] {
      apply_edits(recipe_, about_model, character);
      leave_default_space(character);
    });
    const std::size_t channel_count = character.channels.size();
    for (const InputFile& file : recipe_.curve_files) {
      announce(file);
      read_curves(file, character);
      if (recipe_.skeleton_file && character.channels.size() > channel_count) {
        throw Error(fmt::format("{}: the skeleton has no channel '{}'; bake the character with it",
                                file.path.string(), character.channels[channel_count].name));
      }
    }
    for (const InputFile& file : recipe_.event_files) {
      announce(file);
      read_events(file, character);
    }
    if (recipe_.graph_file) {
      announce(*recipe_.graph_file);
      character.graph = read_graph(*recipe_.graph_file, character);
      naming_file(recipe_.model.path, [&] { prepare_matched_clips(character); });
    }
    return character;
  }

 private:
  [[nodiscard]] WarningHandler warnings_of(const InputFile& file) const {
    return warnings_about(file.path, callbacks_.on_warning);
  }

  /// Tells the caller of a file that is about to be read from disk.
  void announce(const InputFile& file) const {
    if (!file.bytes && callbacks_.on_file_read) {
      callbacks_.on_file_read(file.path);
    }
  }

  /// The skeleton's file, or a baked model, decides the result's space.
  RawCharacter read_base(const InputFile& file) {
    announce(file);
    BakedInput input = read_baked(file, recipe_, warnings_of(file));
    base_space_ = input.space;
    base_joints_ = std::move(input.joints);
    return std::move(input.character);
  }

  void leave_default_space(RawCharacter& character) const {
    const Space space = chosen_space(recipe_, base_space_);
    change_basis(basis_to(space.up, space.handedness, space.units_per_metre), character);
    for (std::size_t joint = 0; space == base_space_ && joint < base_joints_.size(); ++joint) {
      character.joints[joint].rest = base_joints_[joint].rest;
    }
  }

  RawCharacter read(const InputFile& file) {
    if (callbacks_.on_progress) {
      const std::size_t models = 1 + recipe_.outfit_files.size() + recipe_.clip_files.size();
      callbacks_.on_progress({Progress::Stage::kReading, file.path.string(), done_++, models});
    }
    const ImportOptions options{.allow_outside_files = recipe_.allow_outside_files,
                                .correction = basis_from(recipe_.source_up, recipe_.source_scale),
                                .importer = recipe_.importer,
                                .exact_curves = recipe_.exact_curves || recipe_.sample_rate_hz > 0,
                                .on_warning = callbacks_.on_warning,
                                .on_file_read = callbacks_.on_file_read};
    announce(file);
    if (is_baked(file)) {
      return read_baked(file, recipe_, warnings_of(file)).character;
    }
    if (!callbacks_.import) {
      return import_model(file, options);
    }
    RawCharacter character = callbacks_.import(file, options);
    naming_file(file.path, [&] { validate(character); });  // It may come from a cache or a sandbox.
    return character;
  }

  void add_clips_of(const InputFile& file, RawCharacter source, RawCharacter& character) {
    // Warnings name it before `name_clips` does.
    if (source.clips.size() == 1 && source.clips[0].name.empty()) {
      source.clips[0].name = file.path.stem().string();
    }
    RetargetOptions retargeting;
    if (recipe_.map_file) {
      announce(*recipe_.map_file);
      retargeting.map = read_rig_map(*recipe_.map_file, source, character);
    }
    if (callbacks_.on_retarget) {
      retargeting.on_map = [&](const RigMap& map) {
        callbacks_.on_retarget(file.path, format_rig_map(map, source, character));
      };
    }
    naming_file(file.path, [&] { add_clips(source, character, warnings_of(file), retargeting); });
    origins_.push_back({file.path.stem().string(), source.clips.size()});
  }

  void warn_of_lost_springs(const InputFile& file, const RawCharacter& source) const {
    if (!source.springs.empty()) {
      warnings_of(file)("its spring bones are left out; those of the skeleton's own file play");
    }
  }

  RawCharacter combine() {
    RawCharacter character =
        is_baked(recipe_.model) ? read_base(recipe_.model) : read(recipe_.model);
    for (const InputFile& file : recipe_.outfit_files) {
      const RawCharacter outfit = read(file);
      naming_file(file.path, [&] { add_meshes(outfit, character, warnings_of(file)); });
      warn_of_lost_springs(file, outfit);
    }
    if (has_loose_clips(character)) {
      warnings_of(recipe_.model)("it has clips and no skeleton; give it after its model");
    }
    if (recipe_.clip_files.empty()) {
      return character;
    }
    origins_ = {{recipe_.model.path.stem().string(), character.clips.size()}};
    for (const InputFile& file : recipe_.clip_files) {
      add_clips_of(file, read(file), character);
    }
    if (recipe_.clips_only) {
      const auto own = static_cast<std::ptrdiff_t>(std::exchange(origins_[0].clip_count, 0));
      character.clips.erase(character.clips.begin(), character.clips.begin() + own);
      character.graph = {};
    }
    name_clips(origins_, character.clips);
    return character;
  }

  RawCharacter bind_to_skeleton(const InputFile& skeleton) {
    const std::string name = skeleton.path.string();
    if (!is_baked(skeleton)) {
      throw Error(name + ": a skeleton comes from a baked file; convert this one first");
    }
    RawCharacter character = read_base(skeleton);
    if (chosen_space(recipe_, base_space_) != base_space_) {
      throw Error(name + ": its axes or unit are not those asked for; leave them to the skeleton");
    }
    RawCharacter model = read(recipe_.model);
    character.clips_only =
        recipe_.clips_only || (model.meshes.empty() && recipe_.outfit_files.empty());
    const auto fit = [&](const InputFile& file, const RawCharacter& source) {
      naming_file(file.path, [&] { fit_meshes(source, character, warnings_of(file)); });
      warn_of_lost_springs(file, source);
    };
    // Its own meshes and clips tell which morph targets the new meshes follow, and go afterwards.
    const std::size_t unwanted = character.clips_only ? 0 : character.meshes.size();
    if (!character.clips_only && !model.meshes.empty()) {
      fit(recipe_.model, model);
    }
    for (const InputFile& file : recipe_.outfit_files) {
      fit(file, read(file));
    }
    std::size_t index = 0;
    remove_meshes([&](const RawMesh& /*mesh*/) { return index++ < unwanted; }, character);
    character.clips = {};
    character.graph = {};
    if (!model.clips.empty()) {
      add_clips_of(recipe_.model, std::move(model), character);
    }
    for (const InputFile& file : recipe_.clip_files) {
      add_clips_of(file, read(file), character);
    }
    if (character.clips_only || !recipe_.clip_files.empty()) {
      name_clips(origins_, character.clips);
    }
    for (std::size_t joint = 0; joint < base_joints_.size(); ++joint) {
      if (character.joints[joint].inherit != base_joints_[joint].inherit) {
        throw Error(
            fmt::format("{}: the clips need joint '{}' to inherit scale in another way; "
                        "bake the character with them",
                        name, base_joints_[joint].name));
      }
    }
    return character;
  }

  const Recipe& recipe_;
  const ConvertCallbacks& callbacks_;
  std::size_t done_ = 0;
  std::vector<ClipOrigin> origins_;
  Space base_space_;
  std::vector<RawJoint> base_joints_;
};

}  // namespace

RawCharacter assemble(const Recipe& recipe, const ConvertCallbacks& callbacks) {
  check_recipe(recipe);
  return Assembler(recipe, callbacks).assemble();
}

Conversion bake_assembled(const RawCharacter& character, const Recipe& recipe,
                          const ConvertCallbacks& callbacks) {
  const WarningHandler warn = warnings_about(recipe.model.path, callbacks.on_warning);
  return naming_file(recipe.model.path, [&] {
    const double unit = character.space.units_per_metre;
    warn_or_refuse_tiny_bound(character, recipe, warn);
    const BakeOptions options{.max_error = recipe.max_error_mm / 1000 * unit,
                              .sample_rate_hz = recipe.sample_rate_hz,
                              .keep_all_influences = recipe.max_influences > 0,
                              .clips_only = recipe.clips_only,
                              .quick = recipe.quick,
                              .on_warning = warn,
                              .on_progress = callbacks.on_progress,
                              .encoding = recipe.encoding,
                              .executor = callbacks.executor};
    Buffer file = bake(character, options);
    const Asset asset = value_or_throw(Asset::open(file.bytes()));
    return Conversion{
        std::move(file), asset,
        recipe.max_error_mm > 0 ? recipe.max_error_mm : default_max_error_mm(character)};
  });
}

Conversion convert(const Recipe& recipe, const ConvertCallbacks& callbacks) {
  return bake_assembled(assemble(recipe, callbacks), recipe, callbacks);
}

}  // namespace osteon
