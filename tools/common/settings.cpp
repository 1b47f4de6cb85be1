#include "common/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <tuple>

namespace osteon::cli {
namespace {

std::uint32_t parse_influences(const std::string& text) {
  const std::uint32_t count = text == "all" ? kAllInfluences : parse_whole_number(text);
  if (count == 0) {
    throw UsageError("expected at least 1, or 'all'");
  }
  return count;
}

ClipName parse_rename(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string::npos || equals + 1 == text.size()) {
    throw UsageError("expected OLD=NEW");
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

ClipName parse_mirror(const std::string& text) {
  return text.find('=') == std::string::npos ? ClipName{text} : parse_rename(text);
}

ClipTrim parse_trim(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  const std::size_t colon = text.find(':', equals);
  if (colon == std::string::npos) {
    throw UsageError("expected NAME=START:END");
  }
  const std::string start = text.substr(equals + 1, colon - equals - 1);
  const std::string end = text.substr(colon + 1);
  return {text.substr(0, equals), start.empty() ? 0 : parse_number(start),
          end.empty() ? std::numeric_limits<double>::infinity() : parse_number(end)};
}

RootAxes parse_root_axes(const std::string& text) {
  RootAxes axes{false, false, false, false};
  if (text == "none") {
    return axes;
  }
  const Store store_part = [&axes](const std::string& part) {
    bool RootAxes::* chosen = nullptr;
    store_choice(
        chosen,
        {{"x", &RootAxes::x}, {"y", &RootAxes::y}, {"z", &RootAxes::z}, {"yaw", &RootAxes::yaw}})(
        part);
    axes.*chosen = true;
  };
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(',', first), text.size());
    store_part(text.substr(first, end - first));
    first = end + 1;
  }
  return axes;
}

std::pair<std::string, std::string> parse_feet(const std::string& text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string::npos || comma == 0 || comma + 1 == text.size()) {
    throw UsageError("expected LEFT,RIGHT");
  }
  return {text.substr(0, comma), text.substr(comma + 1)};
}

Store store_root_axes(Recipe& to) {
  return [&to](const std::string& text) {
    if (const std::size_t equals = text.rfind('='); equals == std::string::npos) {
      to.root_axes = parse_root_axes(text);
    } else {
      to.clip_root_axes.push_back(
          {text.substr(0, equals), parse_root_axes(text.substr(equals + 1))});
    }
  };
}

template <class T>
Store store_axis(T& target) {
  using enum Axis;
  return store_choice<T>(target, {{"x", kX},
                                  {"y", kY},
                                  {"z", kZ},
                                  {"-x", kNegativeX},
                                  {"-y", kNegativeY},
                                  {"-z", kNegativeZ}});
}

std::vector<Option> options_of(ImportSettings& to) {
  constexpr Occurs kMany = Occurs::kAnyNumber;
  return {
      {"--max-influences", "N|all",
       "The most bones that a vertex keeps\n(default: 4, or more where the error bound needs them)",
       store(to.max_influences, parse_influences)},
      {"--max-error", "MM",
       "How far compression may move a point, in millimetres\n"
       "(default: 0.1 at human size, in proportion otherwise)",
       store(to.max_error_mm, parse_positive_number)},
      {"--sample-rate", "HZ|exact",
       "Treat the source's clips as keyed at this rate, or follow their curves\n"
       "between frames (default: a take that is keyed on every frame is its frames)",
       [&to](const std::string& text) {
         to.exact_curves = text == "exact";
         to.sample_rate_hz = to.exact_curves ? 0 : parse_positive_number(text);
       }},
      {"--encoding", "fast|compact",
       "Store clips to sample quickest, or to be smallest (default: chosen for each clip)",
       store_choice(to.encoding, {{"fast", Encoding::kFast}, {"compact", Encoding::kCompact}})},
      {"--allow-outside-files", "", "Read buffers and images that are outside the model's folder",
       store_true(to.allow_outside_files)},
      {"--importer", "auto|assimp", "assimp reads every format with Assimp (default: auto)",
       store_choice(to.importer, {{"auto", Importer::kAuto}, {"assimp", Importer::kAssimp}})},
      {"--source-scale", "FACTOR", "Multiply every length, for a file whose unit is wrong",
       store(to.source_scale, parse_positive_number)},
      {"--source-up", "AXIS", "Where the head points in a model that imports lying down",
       store_axis(to.source_up)},
      {"--skeleton", "FILE", "Bind the meshes and clips to this .osteon file's skeleton",
       store(to.skeleton_file, parse_path)},
      {"--clips", "FILE", "Add this file's clips", store_each(to.clip_files, parse_path), kMany},
      {"--map", "FILE", "Retarget the added clips by this rig map (default: found if needed)",
       store(to.map_file, parse_path)},
      {"--outfit", "FILE", "Add this file's meshes", store_each(to.outfit_files, parse_path),
       kMany},
      {"--keep-clip", "NAME", "Keep only such clips; in any NAME, * is any text",
       store_each(to.kept_clips), kMany},
      {"--drop-clip", "NAME", "Leave out such clips", store_each(to.dropped_clips), kMany},
      {"--trim-clip", "NAME=START:END", "Keep this part of a clip, in seconds",
       store_each(to.trims, parse_trim), kMany},
      {"--mirror-clip", "NAME[=NEW]", "Mirror a clip left to right, or add a mirrored copy",
       store_each(to.mirrors, parse_mirror), kMany},
      {"--rename-clip", "OLD=NEW", "Rename a clip", store_each(to.renames, parse_rename), kMany},
      {"--drop-mesh", "NAME", "Leave out such meshes", store_each(to.dropped_meshes), kMany},
      {"--graph", "FILE", "Add the animation graph in this JSON file",
       store(to.graph_file, parse_path)},
      {"--root-motion", "", "Move each clip's travel out of its pose, into root motion",
       store_true(to.root_motion)},
      {"--root-joint", "NAME", "Take root motion from this joint (default: the root or the hips)",
       store(to.root_joint)},
      {"--root-axes", "[NAME=]x,y,z,yaw|none",
       "Take only these as root motion, of all clips or of such clips;\n"
       "y is up (default: x,z,yaw)",
       store_root_axes(to), kMany},
      {"--pace-clip", "NAME", "Give such clips, which play in place, the root motion of their feet",
       store_each(to.paced_clips), kMany},
      {"--foot-plants", "", "Mark where feet land, for footstep events and for blending in step",
       store_true(to.foot_plants)},
      {"--feet", "LEFT,RIGHT",
       "Mark foot plants of these ankle joints (default: a humanoid's, or by name)",
       [&to](const std::string& text) {
         std::tie(to.left_foot, to.right_foot) = parse_feet(text);
       }},
      {"--events", "FILE", "Add the events in this JSON file",
       store_each(to.event_files, parse_path), kMany},
      {"--curves", "FILE", "Add the float channels in this JSON file",
       store_each(to.curve_files, parse_path), kMany},
      {"--handedness", "right|left", "The result's handedness (default: right)",
       store_choice(to.handedness, {{"right", Handedness::kRight}, {"left", Handedness::kLeft}})},
      {"--up", "AXIS", "The result's up axis: x, y (default), z, -x, -y or -z", store_axis(to.up)},
      {"--unit", "m|cm|mm|in|ft", "The result's unit (default: m)",
       store_choice(
           to.units_per_metre,
           {{"m", 1.0}, {"cm", 100.0}, {"mm", 1000.0}, {"in", 1 / 0.0254}, {"ft", 1 / 0.3048}})},
      {"--clips-only", "", "Bake no meshes, and only the added clips if there are any",
       store_true(to.clips_only)},
  };
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// A line without its quotes, and without the comment at its end.
std::string unquoted(std::string line) {
  for (const std::string_view curly : {"\u201c", "\u201d"}) {
    for (std::size_t at = line.find(curly); at != std::string::npos; at = line.find(curly, at)) {
      line.replace(at, curly.size(), 1, '"');
    }
  }
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    // Elsewhere, a single quote is an apostrophe.
    if (letter == '"' || (letter == '\'' && trimmed(text).ends_with('='))) {
      const std::size_t end = line.find(letter, at + 1);
      if (end == std::string::npos) {
        throw UsageError("a quote is never closed");
      }
      text += line.substr(at + 1, end - at - 1);
      at = end;
    } else if ((letter == '#' || letter == ';') &&
               (at == 0 || trimmed(line.substr(at - 1, 1)).empty())) {
      if (at > 0 && !trimmed(line.substr(at + 1, 1)).empty()) {
        throw UsageError(
            fmt::format("'{}' may be a comment or part of the value; put a space after '{}', or "
                        "the value in quotes",
                        line.substr(at), letter));
      }
      break;
    } else {
      text += letter;
    }
  }
  return text;
}

/// Stores "name = value", or "name" for a flag. A file's path is relative to `folder`.
void apply_setting(std::string_view line, const std::filesystem::path& folder,
                   const std::vector<Option>& options) {
  const std::size_t equals = std::min(line.find('='), line.size());
  const std::string name(trimmed(line.substr(0, equals)));
  const std::string value(trimmed(line.substr(std::min(equals + 1, line.size()))));
  const auto option = std::ranges::find(options, "--" + name, &Option::names);
  if (option == options.end()) {
    throw UsageError("there is no setting '" + name + "'");
  }
  if (!option->value_name.empty()) {
    option->store(option->value_name == "FILE" ? (folder / parse_path(value)).string() : value);
  } else if (value.empty() || value == "true") {
    option->store("");
  } else if (value != "false") {
    throw UsageError("expected true or false");
  }
}

void read_settings(const std::filesystem::path& path, ImportSettings& settings) {
  const std::string content = read_text(path);
  std::string_view text = content;
  const std::vector<Option> options = options_of(settings);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view typed = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(typed.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    try {
      if (const std::string line = unquoted(std::string(trimmed(typed))); !line.empty()) {
        apply_setting(line, path.parent_path(), options);
      }
    } catch (const UsageError& error) {
      throw Error(fmt::format("{}: line {}: {}", path.string(), number, error.what()));
    }
  }
  settings.settings_files.push_back(path);
}

}  // namespace

std::vector<Option> ImportSettings::options_after(std::vector<Option> own) {
  // Options store in this order, so the command line overrides the file.
  own.push_back({"--settings", "FILE", "Read the options below from lines of 'name = value'",
                 [this](const std::string& text) { read_settings(parse_path(text), *this); },
                 Occurs::kAnyNumber});
  std::ranges::move(options_of(*this), std::back_inserter(own));
  return own;
}

ImportSettings ImportSettings::in_default_space() const {
  ImportSettings settings = *this;
  settings.up.reset();
  settings.handedness.reset();
  settings.units_per_metre.reset();
  return settings;
}

Recipe ImportSettings::recipe_for(InputFile file) const {
  if (map_file && clip_files.empty() && !skeleton_file) {
    throw UsageError("--map needs a file of clips to retarget");
  }
  Recipe recipe = static_cast<const Recipe&>(*this);
  recipe.model = std::move(file);
  return recipe;
}

}  // namespace osteon::cli
