#include "common/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/console.hpp"
#include "osteon/combine.hpp"
#include "osteon/edit.hpp"
#include "osteon/file.hpp"

namespace osteon::cli {
namespace {

namespace fs = std::filesystem;

/// In `pattern`, `*` stands for any text.
bool matches(std::string_view pattern, std::string_view name) {
  std::size_t star = pattern.find('*');
  if (star == std::string_view::npos || !name.starts_with(pattern.substr(0, star))) {
    return pattern == name;
  }
  for (name.remove_prefix(star);;) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == std::string_view::npos) {
      return name.ends_with(pattern);
    }
    const std::size_t found = name.find(pattern.substr(0, star));
    if (found == std::string_view::npos) {
      return false;
    }
    name.remove_prefix(found + star);
  }
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& each) { return matches(each, name); });
}

/// A name that matches nothing is a mistake, unless the settings serve a whole folder.
template <class T>
void require_match(const std::string& pattern, const char* kind, const std::vector<T>& items,
                   const ImportSettings& settings) {
  std::string names;
  for (const T& item : items) {
    if (matches(pattern, item.name)) {
      return;
    }
    names += (names.empty() ? "'" : ", '") + item.name + "'";
  }
  if (!settings.names_may_be_absent) {
    throw Error(
        fmt::format("no {} '{}'; it has {}", kind, pattern, names.empty() ? "none" : names));
  }
}

void mirror_clips(const ImportSettings& settings, const WarningHandler& on_warning,
                  RawCharacter& character) {
  std::vector<RawClip>& clips = character.clips;
  const std::size_t originals = clips.size();
  for (const auto& [pattern, copy_name] : settings.mirrors) {
    require_match(pattern, "clip", clips, settings);
    for (std::size_t index = 0; index < originals; ++index) {
      if (!matches(pattern, clips[index].name)) {
        continue;
      }
      RawClip mirrored = mirror_clip(character, clips[index], on_warning);
      if (copy_name.empty()) {
        clips[index] = std::move(mirrored);
        continue;
      }
      const std::size_t star = copy_name.find('*');
      mirrored.name = star == std::string::npos
                          ? copy_name
                          : std::string(copy_name).replace(star, 1, clips[index].name);
      if (std::ranges::count(clips, mirrored.name, &RawClip::name) > 0) {
        throw Error(fmt::format("two clips would be named '{}'", mirrored.name));
      }
      clips.push_back(std::move(mirrored));
    }
  }
}

void pace_clips(const ImportSettings& settings, const WarningHandler& on_warning,
                RawCharacter& character) {
  for (const std::string& pattern : settings.paced_clips) {
    require_match(pattern, "clip", character.clips, settings);
  }
  for (RawClip& clip : character.clips) {
    if (matches_any(settings.paced_clips, clip.name)) {
      pace_clip({settings.feet.first, settings.feet.second, on_warning}, character, clip);
    }
  }
}

void edit_clips(const ImportSettings& settings, const WarningHandler& on_warning,
                RawCharacter& character) {
  std::vector<RawClip>& clips = character.clips;
  for (const auto* patterns : {&settings.kept_clips, &settings.dropped_clips}) {
    for (const std::string& pattern : *patterns) {
      require_match(pattern, "clip", clips, settings);
    }
  }
  std::erase_if(clips, [&](const RawClip& clip) {
    return (!settings.kept_clips.empty() && !matches_any(settings.kept_clips, clip.name)) ||
           matches_any(settings.dropped_clips, clip.name);
  });
  for (const ClipTrim& trim : settings.trims) {
    require_match(trim.clip, "clip", clips, settings);
    for (RawClip& clip : clips) {
      if (matches(trim.clip, clip.name)) {
        trim_clip(trim.start_seconds, trim.end_seconds, clip);
      }
    }
  }
  mirror_clips(settings, on_warning, character);
  pace_clips(settings, on_warning, character);
  for (const auto& rename : settings.renames) {
    require_match(rename.first, "clip", clips, settings);
  }
  for (RawClip& clip : clips) {
    const auto rename = std::ranges::find_if(
        settings.renames, [&](const auto& each) { return matches(each.first, clip.name); });
    if (rename != settings.renames.end()) {
      clip.name = rename->second;
    }
  }
  for (const auto& rename : settings.renames) {
    if (std::ranges::count(clips, rename.second, &RawClip::name) > 1) {
      throw Error(fmt::format("two clips would be named '{}'", rename.second));
    }
  }
}

void drop_meshes(const ImportSettings& settings, RawCharacter& character) {
  // A prop is often "Cube.003" on a joint called "Sword".
  const auto is_named = [&](const std::string& pattern, const RawMesh& mesh) {
    return matches(pattern, mesh.name) ||
           (mesh.bones.size() == 1 && matches(pattern, character.joints[mesh.bones[0].joint].name));
  };
  for (const std::string& pattern : settings.dropped_meshes) {
    if (std::ranges::none_of(character.meshes,
                             [&](const RawMesh& mesh) { return is_named(pattern, mesh); })) {
      require_match(pattern, "mesh", character.meshes, settings);
    }
  }
  remove_meshes(
      [&](const RawMesh& mesh) {
        return std::ranges::any_of(settings.dropped_meshes,
                                   [&](const std::string& each) { return is_named(each, mesh); });
      },
      character);
}

void find_locomotion(const ImportSettings& settings, const WarningHandler& on_warning,
                     RawCharacter& character) {
  if (settings.foot_plants || !settings.feet.first.empty()) {
    detect_foot_plants({settings.feet.first, settings.feet.second, on_warning}, character);
  }
  if (settings.root_motion || settings.root_axes || !settings.root_joint.empty()) {
    extract_root_motion({settings.root_joint, settings.root_axes.value_or(RootAxes{}), on_warning},
                        character);
  }
}

}  // namespace

RigMap read_map(const fs::path& path, const RawCharacter& source, const RawCharacter& target) {
  const Buffer content = read_file(path);
  const std::string_view text(reinterpret_cast<const char*>(content.bytes().data()),
                              content.bytes().size());
  return naming_file(path, [&] { return parse_rig_map(text, source, target); });
}

RawCharacter assemble(const fs::path& path, const ImportSettings& settings, const ReadModel& read,
                      std::vector<Retargeted>* retargeted) {
  if (!settings.map_file.empty() && settings.clip_files.empty()) {
    throw UsageError("--map needs a file of clips to retarget");
  }
  RawCharacter character = read(path);
  for (const fs::path& file : settings.outfit_files) {
    const RawCharacter source = read(file);
    naming_file(file, [&] { add_meshes(source, character, warnings_about(file)); });
  }
  std::vector<ClipOrigin> origins{{path.stem().string(), character.clips.size()}};
  origins.reserve(1 + settings.clip_files.size());
  for (const fs::path& file : settings.clip_files) {
    const RawCharacter source = read(file);
    RetargetOptions retargeting;
    if (!settings.map_file.empty()) {
      retargeting.map = read_map(settings.map_file, source, character);
    }
    if (retargeted) {
      retargeting.on_map = [&](const RigMap& map) {
        retargeted->push_back({file, format_rig_map(map, source, character)});
      };
    }
    naming_file(file, [&] { add_clips(source, character, warnings_about(file), retargeting); });
    origins.push_back({file.stem().string(), source.clips.size()});
  }
  if (settings.clips_only && origins.size() > 1) {
    const auto own = static_cast<std::ptrdiff_t>(std::exchange(origins[0].clip_count, 0));
    character.clips.erase(character.clips.begin(), character.clips.begin() + own);
  }
  naming_file(path, [&] {
    if (origins.size() > 1) {
      name_clips(origins, character.clips);
    }
    edit_clips(settings, warnings_about(path), character);
    drop_meshes(settings, character);
    if (settings.clips_only && character.clips.empty()) {
      throw Error("there is no clip to bake");
    }
    find_locomotion(settings, warnings_about(path), character);
    change_basis(basis_to(settings.up, settings.handedness, settings.units_per_metre), character);
  });
  return character;
}

}  // namespace osteon::cli
