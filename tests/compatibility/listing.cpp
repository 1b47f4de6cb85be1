#include "compatibility/listing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

#include "support/baked.hpp"

namespace osteon::test {
namespace {

/// The files were baked to a bound of 0.02 mm, at points 3 cm from each joint.
constexpr double kPlaceTolerance = 2.5e-5;
constexpr double kDirectionTolerance = 1e-3;
constexpr double kRetargetTolerance = 1e-3;
constexpr double kStoredTolerance = 1e-6;
constexpr float kListedShares[] = {0, 0.37F, 0.8125F, 1};

template <class T>
std::string words_of(const T& value);

std::string words_of(const auto& first, const auto& second, const auto&... rest) {
  return words_of(first) + (words_of(second) + ... + words_of(rest));
}

template <class T>
std::string words_of(const T& value) {
  if constexpr (std::is_same_v<T, std::string_view> || std::is_same_v<T, std::string>) {
    return " '" + std::string(value) + "'";
  } else if constexpr (std::is_floating_point_v<T>) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), " %.7g", static_cast<double>(value));
    return text.data();
  } else if constexpr (std::is_same_v<T, Texture>) {
    return words_of(value.image, value.uv_set, value.wrap_u, value.wrap_v, value.filter,
                    value.offset, value.scale, value.rotation_radians);
  } else if constexpr (requires { value.w; }) {
    return words_of(value.x, value.y, value.z, value.w);
  } else if constexpr (requires { value.z; }) {
    return words_of(value.x, value.y, value.z);
  } else if constexpr (requires { value.y; }) {
    return words_of(value.x, value.y);
  } else if constexpr (requires { std::begin(value); }) {
    std::string words;
    for (const auto& each : value) {
      words += words_of(each);
    }
    return words;
  } else {
    return " " + std::to_string(static_cast<std::uint64_t>(value));
  }
}

struct Lister {
  void near(double tolerance, const char* label, const auto&... values) {
    lines.push_back({label + words_of(values...), tolerance});
  }
  void stored(const char* label, const auto&... values) {
    near(kStoredTolerance, label, values...);
  }

  void skeleton(const Skeleton& own) {
    for (std::uint32_t index = 0; index < own.joint_count(); ++index) {
      const auto& [translation, rotation, scale] = own.rest_transforms()[index];
      stored("joint", own.joint_name(static_cast<JointIndex>(index)), own.parents()[index],
             own.inherit_modes()[index], translation, rotation, scale);
    }
    for (std::uint32_t index = 0; index < own.channel_count(); ++index) {
      stored("channel", own.channel_name(static_cast<ChannelIndex>(index)),
             own.rest_channels()[index]);
    }
  }

  /// Vertices are listed in their source order.
  void mesh(const Mesh& own) {
    stored("mesh", own.name(), own.vertex_count(), own.material());
    const std::span<const std::uint32_t> sources = own.source_vertices();
    std::vector<std::uint32_t> corners(own.indices().begin(), own.indices().end());
    for (std::uint32_t& corner : corners) {
      corner = sources[corner];
    }
    stored("  triangles", corners);
    for (std::uint32_t set = 0; set < own.uv_set_count(); ++set) {
      stored("  uvs", in_source_order(own, own.uvs(set)));
    }
    for (std::uint32_t set = 0; set < own.color_set_count(); ++set) {
      stored("  colors", in_source_order(own, own.colors(set)));
    }
    for (std::uint32_t target = 0; target < own.morph_target_count(); ++target) {
      stored("  target", own.morph_target(target).name, own.morph_target(target).channel);
    }
  }

  void material(std::string_view name, const Surface& own) {
    stored("material", name, own.base_color, own.emissive, own.metallic, own.roughness,
           own.normal_scale, own.occlusion_strength, own.alpha_cutoff, own.alpha_mode,
           own.double_sided);
    stored("  textures", own.base_color_texture, own.metallic_roughness_texture, own.normal_texture,
           own.occlusion_texture, own.emissive_texture);
  }

  void layer(const RawLayer& own) {
    stored("layer", own.name, own.mode, own.space, own.weight, own.weight_parameter,
           own.reference_clip, own.reference_seconds);
    for (const RawMaskPart& part : own.mask) {
      stored("  mask", part.name, part.weight);
    }
    for (const RawState& state : own.states) {
      stored("  state", state.name, state.clip, state.blend.x, state.blend.y, state.blend.sync,
             state.loop, state.speed, state.speed_parameter);
      for (const RawBlendPoint& point : state.blend.points) {
        stored("    point", point.clip, point.x, point.y);
      }
    }
    for (const RawTransition& each : own.transitions) {
      stored("  transition", each.from, each.to, each.exit_time.value_or(-1), each.duration_seconds,
             each.fade);
      for (const RawCondition& condition : each.when) {
        stored("    when", condition.parameter, condition.compare, condition.value);
      }
    }
  }

  void graph(const RawGraph& own) {
    for (const RawParameter& parameter : own.parameters) {
      stored("parameter", parameter.name, parameter.type, parameter.initial);
    }
    for (const RawLayer& each : own.layers) {
      layer(each);
    }
  }

  void pose(const Frame& frame, double place_tolerance) {
    for (const Mat3x4& matrix : frame.model) {
      const auto& [x, y, z] = matrix.rows;
      near(place_tolerance, "    origin", matrix.translation());
      near(kDirectionTolerance, "    axes", x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]);
    }
    near(kDirectionTolerance, "    channels", frame.pose.channels());
  }

  void skinned(const Frame& frame, std::uint32_t index) {
    const Mesh own = frame.asset.mesh(index);
    const Vertices vertices = frame.skin(index);
    const Box box = frame.bounds(index);
    const auto outside =
        std::count_if(vertices.positions.begin(), vertices.positions.end(), [&](const Vec3& p) {
          return p.x < box.min.x || p.y < box.min.y || p.z < box.min.z || p.x > box.max.x ||
                 p.y > box.max.y || p.z > box.max.z;
        });
    stored("    outside", outside);
    near(kPlaceTolerance, "    positions", in_source_order(own, std::span(vertices.positions)));
    near(kDirectionTolerance, "    normals", in_source_order(own, std::span(vertices.normals)));
    near(kDirectionTolerance, "    tangents", in_source_order(own, std::span(vertices.tangents)));
  }

  void clip(Frame& frame, std::uint32_t index) {
    const Clip own = frame.asset.clip(index);
    stored("clip", own.name(), own.duration_seconds(), own.has_root_motion());
    for (std::uint32_t each = 0; each < own.event_count(); ++each) {
      const Event event = own.event(each);
      stored("  event", event.name, event.payload, event.time_seconds);
    }
    for (const FootMarker& marker : own.foot_markers()) {
      stored("  marker", marker.time_seconds, marker.foot);
    }
    for (const float share : kListedShares) {
      const float time = share * own.duration_seconds();
      if (share > 0 && time == 0) {
        break;
      }
      stored("  time", time);
      const RootMotion motion = root_motion(own, {.to_seconds = time});
      near(kPlaceTolerance, "    travel", motion.translation);
      near(kDirectionTolerance, "    turn", motion.rotation);
      pose(frame.sample(index, time), kPlaceTolerance);
      for (std::uint32_t each = 0; index == 0 && each < frame.asset.mesh_count(); ++each) {
        skinned(frame, each);
      }
    }
  }

  template <class T>
  static std::vector<T> in_source_order(const Mesh& own, std::span<const T> values) {
    std::vector<T> ordered(values.size());
    for (std::size_t vertex = 0; vertex < values.size(); ++vertex) {
      ordered[own.source_vertices()[vertex]] = values[vertex];
    }
    return ordered;
  }

  Listing lines;
};

/// Removes the text up to the next `separator`, and that too.
std::string take_until(char separator, std::string_view& text) {
  std::string taken(text.substr(0, text.find(separator)));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

bool words_agree(const std::string& a, const std::string& b, double tolerance) {
  char* end_a = nullptr;
  char* end_b = nullptr;
  const double gap = std::abs(std::strtod(a.c_str(), &end_a) - std::strtod(b.c_str(), &end_b));
  return a == b ||
         (!a.empty() && !b.empty() && *end_a == '\0' && *end_b == '\0' && gap <= tolerance);
}

}  // namespace

Listing list_asset(const Asset& asset, Simd simd) {
  Lister lister;
  lister.skeleton(asset.skeleton());
  for (std::uint32_t index = 0; index < asset.mesh_count(); ++index) {
    lister.mesh(asset.mesh(index));
  }
  for (std::uint32_t index = 0; index < asset.material_count(); ++index) {
    lister.material(asset.material(index).name, asset.material(index).surface);
  }
  for (std::uint32_t index = 0; index < asset.image_count(); ++index) {
    const Image image = asset.image(index);
    lister.stored("image", image.name, image.mime_type, image.bytes);
  }
  lister.graph(unbake_graph(asset));
  Frame frame(asset, simd);
  for (std::uint32_t index = 0; index < asset.clip_count(); ++index) {
    lister.clip(frame, index);
  }
  return lister.lines;
}

Listing list_retargeted(const RetargetMap& map, const Asset& source, const Asset& target) {
  Lister lister;
  Frame from(source);
  Frame to(target);
  for (const float time : {0.0F, source.clip(0).duration_seconds()}) {
    lister.stored("  time", time, retarget(map, from.sample(0, time).pose, to.pose).code);
    lister.pose(to.update_matrices(), kRetargetTolerance);
  }
  return lister.lines;
}

std::string first_difference(const Listing& actual, std::string_view expected) {
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const std::string line = take_until('\n', expected);
    std::string_view wanted = line;
    for (std::string_view got = actual[index].words; !got.empty() || !wanted.empty();) {
      const std::string a = take_until(' ', got);
      const std::string b = take_until(' ', wanted);
      if (!words_agree(a, b, actual[index].tolerance)) {
        return "line" + words_of(index + 1) + " has" + words_of(a) + " for" + words_of(b);
      }
    }
  }
  return expected.empty() ? "" : "lines are missing";
}

}  // namespace osteon::test
