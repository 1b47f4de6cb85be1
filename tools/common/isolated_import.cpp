#include "common/isolated_import.hpp"

#include <fmt/format.h>

#include <tuple>
#include <type_traits>

#include "common/child_process.hpp"
#include "common/text.hpp"

namespace osteon::cli {

#ifdef OSTEON_HAS_FORK

namespace {

// Structured bindings, so that a new member of a raw type does not compile until it is listed here.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define OSTEON_MEMBERS(Type, ...) \
  auto members(Type& value) {     \
    auto& [__VA_ARGS__] = value;  \
    return std::tie(__VA_ARGS__); \
  }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
OSTEON_MEMBERS(RawJoint, name, parent, rest, inherit, role, is_mesh_node, hidden, ignores_hidden_parent)
OSTEON_MEMBERS(RawChannel, name, rest, owner)
template <class T>
OSTEON_MEMBERS(RawTrack<T>, interpolation, times, values, in_tangents, out_tangents)
OSTEON_MEMBERS(RawJointTracks, joint, translation, rotation, scale)
OSTEON_MEMBERS(RawChannelTrack, channel, track)
OSTEON_MEMBERS(RawVisibilityTrack, joint, track)
OSTEON_MEMBERS(RawExpression, name, parts, is_binary)
OSTEON_MEMBERS(RawSpring, bones, colliders, center)
OSTEON_MEMBERS(RawEvent, name, time, payload, end)
OSTEON_MEMBERS(RawRootMotion, translation, rotation)
OSTEON_MEMBERS(RawClip, name, duration, joints, channels, events, foot_markers, root_motion,
               visibility)
OSTEON_MEMBERS(RawMorphTarget, name, channel, vertices, positions, normals, tangents)
OSTEON_MEMBERS(RawMesh, name, positions, normals, tangents, uv_sets, color_sets, indices, material,
               bones, influences_per_vertex, influences, morph_targets, method, geometry_name, node,
               hidden, detail)
OSTEON_MEMBERS(RawMaterial, name, surface)
OSTEON_MEMBERS(RawImage, name, mime_type, bytes)
#undef OSTEON_MEMBERS

auto members(RawCharacter& value) {
  auto& [joints, channels, clips, meshes, materials, images, graph, constraints, expressions, space,
         clips_only, springs, colliders] = value;
  // No model has a graph.
  return std::tie(joints, channels, clips, meshes, materials, images, constraints, expressions,
                  space, clips_only, springs, colliders);
}

/// Sends `value` in the child, and receives it in the parent.
template <class T>
void transfer(const Pipe& pipe, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    pipe(std::as_writable_bytes(std::span(&value, 1)));
  } else if constexpr (requires { value.resize(0); }) {
    std::size_t size = value.size();
    transfer(pipe, size);
    value.resize(size);
    if constexpr (!std::is_trivially_copyable_v<typename T::value_type>) {
      for (auto& item : value) {
        transfer(pipe, item);
      }
    } else if (size > 0) {
      pipe(std::as_writable_bytes(std::span(value)));
    }
  } else {
    std::apply([&](auto&... member) { (transfer(pipe, member), ...); }, members(value));
  }
}
// clang-format on

/// The child sends any number of notes, and last an error or the character.
struct Message {
  enum class Kind : std::uint8_t { kWarning, kFileRead, kError, kCharacter };
  Kind kind = Kind::kCharacter;
  std::string text{};
};

Message relay(const Pipe& pipe, Message message = {}) {
  transfer(pipe, message.kind);
  transfer(pipe, message.text);
  return message;
}

void import_and_send(const InputFile& model, ImportOptions options, const Pipe& pipe) {
  options.on_warning = [&](const std::string& text) {
    relay(pipe, {Message::Kind::kWarning, text});
  };
  options.on_file_read = [&](const std::filesystem::path& file) {
    relay(pipe, {Message::Kind::kFileRead, file.string()});
  };
  try {
    RawCharacter character = import_model(model, options);
    relay(pipe, {Message::Kind::kCharacter});
    transfer(pipe, character);
  } catch (const std::exception& error) {
    relay(pipe, {Message::Kind::kError, error.what()});
  }
}

void receive(const ImportOptions& options, const Pipe& pipe, RawCharacter& character) {
  for (Message message = relay(pipe); message.kind != Message::Kind::kCharacter;
       message = relay(pipe)) {
    if (message.kind == Message::Kind::kError) {
      throw Error(message.text);
    }
    if (message.kind == Message::Kind::kWarning && options.on_warning) {
      options.on_warning(message.text);
    } else if (message.kind == Message::Kind::kFileRead && options.on_file_read) {
      options.on_file_read(message.text);
    }
  }
  transfer(pipe, character);
}

ChildLimits limits_for(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension());
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  // The size of these says little, as their data may be compressed or in other files.
  if (error || extension == ".gltf" || extension == ".glb") {
    return {};
  }
  constexpr std::uint64_t kMebibyte = 1 << 20;
  return {.processor_seconds = 10 + (30 * size / kMebibyte),
          .memory_bytes = (4096 * kMebibyte) + (256 * size)};
}

}  // namespace

RawCharacter import_isolated(const InputFile& model, const ImportOptions& options) {
  const std::filesystem::path& path = model.path;
  const ChildLimits limits = limits_for(path);
  RawCharacter character;
  const ChildEnd end = run_in_child(
      limits, [&](const Pipe& pipe) { import_and_send(model, options, pipe); },
      [&](const Pipe& pipe) { receive(options, pipe, character); });
  if (end == ChildEnd::kOutOfTime) {
    throw Error(fmt::format("{}: reading it did not end within {} s; the file is probably corrupt",
                            path.string(), limits.processor_seconds));
  }
  if (end == ChildEnd::kCrashed) {
    throw Error(path.string() + ": the reader crashed on it; the file is probably corrupt");
  }
  return character;
}

#else

RawCharacter import_isolated(const InputFile& model, const ImportOptions& options) {
  return import_model(model, options);
}

#endif

}  // namespace osteon::cli
