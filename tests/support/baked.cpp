#include "support/baked.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

namespace osteon::test {
namespace {

constexpr double kShellMetres = 0.03;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

void require_ok(const Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.message);
  }
}

template <class T>
T value_of(Result<T> result) {
  require_ok(result.status());
  return std::move(result).value();
}

Buffer bake_with_warnings(const RawCharacter& character, BakeOptions options,
                          std::vector<std::string>& warnings) {
  options.on_warning = [&](const std::string& message) { warnings.push_back(message); };
  return bake(character, options);
}

double joint_error(const reference::Matrix& exact, const Mat3x4& actual) {
  const auto gap = [&](int axis, double along) {
    reference::Point offset{};
    for (int row = 0; row < 3; ++row) {
      offset[row] =
          exact[row][3] - actual.rows[row][3] + along * (exact[row][axis] - actual.rows[row][axis]);
    }
    return reference::distance(offset, reference::Point{});
  };
  double worst = gap(0, 0);
  for (int axis = 0; axis < 3; ++axis) {
    // On a joint that is scaled down, the point shrinks towards it.
    const double scale = std::hypot(exact[0][axis], exact[1][axis], exact[2][axis]);
    const double along = kShellMetres / std::max(scale, 1.0);
    worst = std::max({gap(axis, along), gap(axis, -along), worst});
  }
  return worst;
}

void compare(const Frame& frame, float time, const reference::Posed& posed,
             const std::vector<std::vector<reference::Point>>& meshes, WorstError& worst) {
  const auto note = [&](double distance, const char* kind, std::size_t index) {
    if (distance > worst.distance || std::isnan(distance)) {
      worst = {std::isnan(distance) ? kInfinity : distance, kind + std::to_string(index) + " at " +
                                                                std::to_string(time) + " s on " +
                                                                to_string(frame.simd)};
    }
  };
  for (std::size_t joint = 0; joint < posed.model.size(); ++joint) {
    note(joint_error(posed.model[joint], frame.model[joint]), "joint ", joint);
  }
  std::vector<Vec3> positions;
  for (std::uint32_t index = 0; index < meshes.size(); ++index) {
    const Mesh mesh = frame.asset.mesh(index);
    const std::span<const std::uint32_t> sources = mesh.source_vertices();
    positions.resize(mesh.vertex_count());
    require_ok(skin(mesh, frame.palette, frame.pose.channels(), {positions}, frame.simd));
    for (std::size_t v = 0; v < positions.size(); ++v) {
      note(reference::distance(meshes[index][sources[v]], positions[v]), "a vertex of mesh ",
           index);
    }
  }
}

}  // namespace

std::vector<Simd> supported_simds() {
  std::vector simds{Simd::kScalar, Simd::kSse4, Simd::kAvx2,
                    Simd::kAvx512, Simd::kNeon, Simd::kWasm};
  std::erase_if(simds, [](Simd simd) { return !is_supported(simd); });
  return simds;
}

Buffer copy_of(std::span<const std::byte> bytes) {
  Buffer copy = value_of(Buffer::create(bytes.size()));
  std::ranges::copy(bytes, copy.bytes().begin());
  return copy;
}

Baked::Baked(const RawCharacter& character, BakeOptions options)
    : file(bake_with_warnings(character, std::move(options), warnings)),
      asset(value_of(Asset::open(file.bytes()))) {}

Vertices::Vertices(const Mesh& mesh)
    : positions(mesh.vertex_count()),
      normals(mesh.has_normals() ? mesh.vertex_count() : 0),
      tangents(mesh.has_tangents() ? mesh.vertex_count() : 0) {}

SkinOutput Vertices::output(NormalMode mode) { return {positions, normals, tangents, mode}; }

Frame::Frame(const Asset& source, Simd kernels, reference::Method blending)
    : asset(source),
      simd(kernels),
      method(blending),
      pose(value_of(Pose::create(source.skeleton()))),
      model(source.skeleton().joint_count()),
      palette(source.skin().joints.size()) {
  update_matrices();
}

Frame& Frame::sample(std::uint32_t clip, float time_seconds) {
  require_ok(osteon::sample(asset.clip(clip), time_seconds, pose, simd));
  return update_matrices();
}

Frame& Frame::update_matrices() {
  require_ok(local_to_model(asset.skeleton(), pose, model, simd));
  require_ok(build_palette(asset.skin(), model, palette, simd));
  if (method == reference::Method::kDualQuaternion) {
    dual_quaternions.resize(palette.size());
    require_ok(build_dual_quaternions(palette, dual_quaternions));
  }
  return *this;
}

Vertices Frame::skin(std::uint32_t mesh, NormalMode mode) const {
  Vertices vertices(asset.mesh(mesh));
  require_ok(skin(mesh, vertices.output(mode)));
  return vertices;
}

Status Frame::skin(std::uint32_t mesh, const SkinOutput& output) const {
  return method == reference::Method::kLinear
             ? osteon::skin(asset.mesh(mesh), palette, pose.channels(), output, simd)
             : osteon::skin(asset.mesh(mesh), dual_quaternions, pose.channels(), output, simd);
}

Box Frame::bounds(std::uint32_t mesh) const {
  return value_of(method == reference::Method::kLinear
                      ? skinned_bounds(asset.mesh(mesh), palette, pose.channels())
                      : skinned_bounds(asset.mesh(mesh), dual_quaternions, pose.channels()));
}

std::vector<float> times_at_240_hz(const RawClip& clip) {
  std::vector<float> times;
  for (int tick = 0; static_cast<float>(tick) / 240 < clip.duration_seconds; ++tick) {
    times.push_back(static_cast<float>(tick) / 240);
  }
  times.push_back(clip.duration_seconds);
  return times;
}

std::vector<float> times_around_keys(const RawClip& clip) {
  std::vector<float> times;
  const auto add = [&](const auto& track) {
    for (const float key : track.times) {
      for (const float time :
           {std::nextafter(key, -kInfinity), key, std::nextafter(key, kInfinity)}) {
        times.push_back(std::clamp(time, 0.0F, clip.duration_seconds));
      }
    }
  };
  for (const RawJointTracks& tracks : clip.joints) {
    add(tracks.translation);
    add(tracks.rotation);
    add(tracks.scale);
  }
  for (const RawChannelTrack& track : clip.channels) {
    add(track.value);
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

WorstError worst_error(const RawCharacter& source, const Asset& asset, std::uint32_t clip,
                       const std::vector<float>& times, const std::vector<Simd>& simds) {
  std::vector<Frame> frames;
  frames.reserve(simds.size());
  for (const Simd simd : simds) {
    frames.emplace_back(asset, simd);
  }
  WorstError worst;
  std::vector<std::vector<reference::Point>> meshes(source.meshes.size());
  for (const float time : times) {
    const reference::Posed posed = reference::pose(source, source.clips[clip], time);
    for (std::size_t index = 0; index < meshes.size(); ++index) {
      meshes[index] = reference::skin_positions(source.meshes[index], posed);
    }
    for (Frame& frame : frames) {
      compare(frame.sample(clip, time), time, posed, meshes, worst);
    }
  }
  return worst;
}

}  // namespace osteon::test
