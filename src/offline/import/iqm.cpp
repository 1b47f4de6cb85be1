// Reads the Inter-Quake Model format, version 2: a header of counts and offsets, and flat tables.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <limits>
#include <map>
#include <type_traits>
#include <utility>

#include "offline/import/reader.hpp"
#include "offline/import/resources.hpp"
#include "offline/import/text.hpp"
#include "offline/raw/limits.hpp"
#include "offline/raw/loose_clips.hpp"
#include "offline/raw/source_pose.hpp"
#include "osteon/edit.hpp"

namespace osteon {
namespace iqm {
namespace {

static_assert(std::endian::native == std::endian::little, "records are copied as they lie");

/// A table's length and first byte, or a run of a table's records.
struct Table {
  std::uint32_t count, offset;
};
struct Run {
  std::uint32_t first, count;
};

struct Header {
  char magic[16];
  std::uint32_t version, file_bytes, flags;
  Table text, meshes;
  std::uint32_t attribute_count, vertex_count, attribute_offset;
  Table triangles;
  std::uint32_t adjacency_offset;
  Table joints, poses, clips;
  std::uint32_t frame_count, codes_per_frame, frame_offset, bounds_offset;
  Table comment, extensions;
};

struct MeshRecord {
  std::uint32_t name, material;
  Run vertices, triangles;
};

enum Meaning : std::uint8_t { kPosition, kUv, kNormal, kTangent, kBones, kWeights, kColor };

struct Attribute {
  std::uint32_t meaning, flags, number_type, width, offset;
};

/// Translation, rotation and scale, in a row.
using Numbers = std::array<float, 10>;

struct JointRecord {
  std::uint32_t name;
  std::int32_t parent;
  Numbers rest;
};

/// A number is its base, plus its step times a frame's next code if its bit in `moving` is set.
struct PoseRecord {
  std::int32_t parent;
  std::uint32_t moving;
  Numbers bases, steps;
};

struct ClipRecord {
  std::uint32_t name;
  Run frames;
  float rate_hz;
  std::uint32_t flags;
};

static_assert(sizeof(Header) == 124 && sizeof(JointRecord) == 48 && sizeof(PoseRecord) == 88);

constexpr std::uint32_t kTranslationBits = 0x7;
constexpr std::uint32_t kRotationBits = 0x78;
constexpr std::uint32_t kScaleBits = 0x380;
constexpr std::uint32_t kLoopFlag = 1;
constexpr float kDefaultRateHz = 25;

template <class T>
T copy_from(const std::byte* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <class T>
double read_number(const std::byte* bytes) {
  return copy_from<T>(bytes);
}

double read_half(const std::byte* bytes) {
  return glm::unpackHalf1x16(copy_from<std::uint16_t>(bytes));
}

struct NumberType {
  std::size_t bytes;
  double full;  ///< What stands for 1 in a colour.
  double (*read)(const std::byte*);
};

template <class T>
constexpr NumberType number_type() {
  return {sizeof(T), std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1.0, read_number<T>};
}

constexpr NumberType kNumberTypes[] = {number_type<std::int8_t>(),  number_type<std::uint8_t>(),
                                       number_type<std::int16_t>(), number_type<std::uint16_t>(),
                                       number_type<std::int32_t>(), number_type<std::uint32_t>(),
                                       {2, 1, read_half},           number_type<float>(),
                                       number_type<double>()};

/// One attribute of every vertex. Its width is 0 if the file lacks it.
struct Column {
  const std::byte* bytes = nullptr;
  NumberType type{};
  std::size_t width = 0;

  [[nodiscard]] double at(std::size_t vertex, std::size_t part) const {
    return type.read(bytes + (vertex * width + part) * type.bytes);
  }

  /// `convert` of each vertex's first four numbers, of which those that it lacks are 1.
  template <class Convert>
  [[nodiscard]] auto gather(const Run& vertices, const Convert& convert) const {
    std::vector<decltype(convert(Vec4{}))> values;
    for (std::size_t vertex = 0; width > 0 && vertex < vertices.count; ++vertex) {
      const auto part = [&](std::size_t index) {
        return from_glm(index < width ? at(vertices.first + vertex, index) : type.full);
      };
      values.push_back(convert(Vec4{part(0), part(1), part(2), part(3)}));
    }
    return values;
  }
};

Transform to_transform(const Numbers& n) {
  // Quantising leaves a rotation off unit length. One of no length is left for `validate`.
  const glm::dquat rotation(n[6], n[3], n[4], n[5]);
  const double length = glm::length(rotation);
  return {.translation = {n[0], n[1], n[2]},
          .rotation = from_glm(length > 0 ? rotation / length : rotation),
          .scale = {n[7], n[8], n[9]}};
}

void check_run(const Run& run, std::uint32_t total, std::string_view owner, std::string_view what) {
  if (std::uint64_t{run.first} + run.count > total) {
    throw Error(fmt::format("'{}' has {} past the file's {}", owner, what, total));
  }
}

class Reader {
 public:
  explicit Reader(const ModelFile& file)
      : file_(file),
        header_(copy_from<Header>(locate({1, 0}, sizeof(Header), "header"))),
        bytes_left_((std::uint64_t{256} << 20) + 256 * std::uint64_t{file.bytes.size()}) {}

  RawCharacter read() && {
    if (!as_text(file_.bytes).starts_with("INTERQUAKEMODEL")) {
      throw Error("it is not an IQM file");
    }
    if (header_.version != 2) {
      throw Error(fmt::format("it is IQM version {}, not 2; export it again", header_.version));
    }
    if (header_.file_bytes > file_.bytes.size()) {
      throw Error(fmt::format("the file is cut short: it has {} of its {} bytes",
                              file_.bytes.size(), header_.file_bytes));
    }
    if (std::max(header_.joints.count, header_.poses.count) >= kMaxJoints) {
      throw Error(fmt::format("it has too many joints; the limit is {}", kMaxJoints));
    }
    read_joints();
    read_meshes();
    read_clips();
    if (character_.joints.empty()) {
      throw Error("it has no mesh, joint or clip");
    }
    change_basis(basis_from(Axis::kZ), character_);
    return std::move(character_);
  }

 private:
  [[nodiscard]] const std::byte* locate(const Table& table, std::uint64_t bytes_each,
                                        std::string_view what) const {
    const std::size_t size = file_.bytes.size();
    if (table.count == 0 || bytes_each == 0) {
      return file_.bytes.data();
    }
    if (table.offset > size || table.count > (size - table.offset) / bytes_each) {
      throw Error(fmt::format("the file is cut short or corrupt: it ends within its {}", what));
    }
    return &file_.bytes[table.offset];
  }

  template <class T>
  [[nodiscard]] std::vector<T> records(const Table& table, std::string_view what) const {
    const std::byte* first = locate(table, sizeof(T), what);
    std::vector<T> result(table.count);
    for (std::size_t index = 0; index < result.size(); ++index) {
      result[index] = copy_from<T>(first + index * sizeof(T));
    }
    return result;
  }

  /// Call before allocating. Meshes, clips and names may all use the same bytes many times.
  void spend(std::uint64_t count, std::uint64_t bytes_each) {
    if (count > bytes_left_ / bytes_each) {
      throw Error("it would take over 256 MiB plus 256 times the file's size");
    }
    bytes_left_ -= count * bytes_each;
  }

  std::string name_at(std::uint32_t offset) {
    const std::string_view text = as_text({locate(header_.text, 1, "names"), header_.text.count});
    const std::size_t end = text.find('\0', offset);
    if (end == std::string_view::npos && offset > 0) {
      throw Error("a name lies outside its table");
    }
    const std::string_view name = text.substr(offset, end - offset);
    spend(name.size(), 2);
    return std::string(name);
  }

  static JointIndex parent_of(std::size_t joint, std::int32_t parent) {
    if (parent >= static_cast<std::int32_t>(joint)) {
      throw Error(fmt::format("joint {} comes before its parent, or is in a cycle", joint));
    }
    return parent < 0 ? kNoJoint : static_cast<JointIndex>(parent);
  }

  void read_joints() {
    std::vector<RawJoint>& joints = character_.joints;
    for (const JointRecord& joint : records<JointRecord>(header_.joints, "joints")) {
      joints.push_back(
          {name_at(joint.name), parent_of(joints.size(), joint.parent), to_transform(joint.rest)});
    }
    // Meshes are bound at rest. A scale of zero has no inverse, so there they are bound at 1.
    SourcePose bind = rest_pose(character_);
    for (SourceTransform& joint : bind.joints) {
      joint.scale += glm::dvec3(glm::equal(joint.scale, glm::dvec3(0)));
    }
    for (const glm::dmat4& matrix : model_matrices(joints, bind)) {
      offsets_.push_back(from_glm(glm::inverse(matrix)));
    }
  }

  void find_columns() {
    constexpr std::uint32_t kLeastWidths[] = {3, 2, 3, 4, 1, 1, 3};
    const Table table{header_.attribute_count, header_.attribute_offset};
    for (const Attribute& attribute : records<Attribute>(table, "vertex attributes")) {
      if (attribute.meaning > kColor) {
        file_.warn("a custom vertex attribute is left out");
        continue;
      }
      if (attribute.number_type >= std::size(kNumberTypes) ||
          attribute.width < kLeastWidths[attribute.meaning]) {
        throw Error(fmt::format("vertex attribute {} has a wrong type or size", attribute.meaning));
      }
      const NumberType& type = kNumberTypes[attribute.number_type];
      if (Column& column = columns_[attribute.meaning]; column.width == 0) {
        column = {locate({header_.vertex_count, attribute.offset},
                         std::uint64_t{attribute.width} * type.bytes, "vertices"),
                  type, attribute.width};
      }
    }
  }

  void read_meshes() {
    find_columns();
    for (const MeshRecord& record : records<MeshRecord>(header_.meshes, "meshes")) {
      RawMesh mesh{.name = name_at(record.name), .material = material_named(record.material)};
      check_run(record.vertices, header_.vertex_count, mesh.name, "vertices");
      check_run(record.triangles, header_.triangles.count, mesh.name, "triangles");
      if (columns_[kPosition].width == 0) {
        throw Error(fmt::format("mesh '{}' has no positions", mesh.name));
      }
      spend(record.vertices.count, 128 + sizeof(Influence) * columns_[kBones].width);
      spend(record.triangles.count, 128);
      read_vertices(record.vertices, mesh);
      read_triangles(record, mesh);
      read_skin(record.vertices, mesh);
      character_.meshes.push_back(std::move(mesh));
    }
  }

  /// A material is only a name, which is often that of its image.
  std::uint32_t material_named(std::uint32_t offset) {
    const std::string name = name_at(offset);
    if (name.empty()) {
      return kNoMaterial;
    }
    const auto [entry, is_new] = materials_.try_emplace(name, character_.materials.size());
    if (is_new) {
      Surface surface{.metallic = 0};
      if (!image_mime_type({}, name).empty()) {
        surface.base_color_texture.image = static_cast<std::uint32_t>(character_.images.size());
        character_.images.push_back(load_image(file_, name));
      }
      character_.materials.push_back({name, surface});
    }
    return entry->second;
  }

  void read_vertices(const Run& run, RawMesh& mesh) const {
    const auto xyz = [](const Vec4& v) { return Vec3{v.x, v.y, v.z}; };
    mesh.positions = columns_[kPosition].gather(run, xyz);
    mesh.normals = columns_[kNormal].gather(run, xyz);
    if (!mesh.normals.empty()) {
      mesh.tangents = columns_[kTangent].gather(run, [&](const Vec4& v) {
        const Vec3 axis = from_glm(unit_or(to_glm(xyz(v)), glm::dvec3(0)));
        return Vec4{axis.x, axis.y, axis.z, v.w < 0 ? -1.0F : 1.0F};
      });
      if (std::ranges::count(mesh.tangents, Vec3{}, xyz) > 0) {
        mesh.tangents.clear();
      }
    }
    if (const Column& uvs = columns_[kUv]; uvs.width > 0) {
      mesh.uv_sets = {uvs.gather(run, [](const Vec4& v) { return Vec2{v.x, v.y}; })};
    }
    if (const Column& colors = columns_[kColor]; colors.width > 0) {
      const float full = from_glm(colors.type.full);
      mesh.color_sets = {colors.gather(run, [full](const Vec4& v) {
        return Vec4{v.x / full, v.y / full, v.z / full, v.w / full};
      })};
    }
  }

  void read_triangles(const MeshRecord& record, RawMesh& mesh) const {
    using Corners = std::array<std::uint32_t, 3>;
    const std::byte* table = locate(header_.triangles, sizeof(Corners), "triangles");
    for (std::size_t index = 0; index < record.triangles.count; ++index) {
      const auto corners =
          copy_from<Corners>(table + (record.triangles.first + index) * sizeof(Corners));
      // The file's triangles are clockwise, and count vertices through all its meshes.
      for (const std::uint32_t vertex : {corners[0], corners[2], corners[1]}) {
        if (vertex < record.vertices.first ||
            vertex - record.vertices.first >= record.vertices.count) {
          throw Error(fmt::format("mesh '{}': a vertex index is out of range", mesh.name));
        }
        mesh.indices.push_back(vertex - record.vertices.first);
      }
    }
  }

  void read_skin(const Run& run, RawMesh& mesh) {
    const Column& bones = columns_[kBones];
    const Column& weights = columns_[kWeights];
    const std::size_t width = std::min(bones.width, std::max<std::size_t>(weights.width, 1));
    std::map<JointIndex, std::uint32_t> bone_of;
    for (std::size_t slot = 0; !offsets_.empty() && slot < run.count * width; ++slot) {
      const std::size_t vertex = run.first + slot / width;
      const double weight = weights.width > 0 ? weights.at(vertex, slot % width) : 1;
      Influence& influence = mesh.influences.emplace_back();
      if (weight == 0) {
        continue;
      }
      const double number = bones.at(vertex, slot % width);
      if (std::isnan(number) || number < 0 || number >= static_cast<double>(offsets_.size())) {
        throw Error(fmt::format("mesh '{}': joint {} is out of range", mesh.name, number));
      }
      const auto joint = static_cast<JointIndex>(number);
      const auto [entry, is_new] = bone_of.try_emplace(joint, mesh.bones.size());
      if (is_new) {
        spend(1, sizeof(RawBone));
        mesh.bones.push_back({joint, offsets_[joint]});
      }
      influence = {entry->second, from_glm(weight)};
    }
    if (!mesh.bones.empty()) {
      mesh.influences_per_vertex = static_cast<std::uint32_t>(width);
      return;
    }
    // A mesh with no skin stays still, on a joint after the file's own.
    if (character_.joints.size() == offsets_.size()) {
      character_.joints.push_back({.name = to_utf8(file_.path.stem())});
    }
    mesh.influences.clear();
    mesh.bones = {{.joint = static_cast<JointIndex>(offsets_.size())}};
  }

  void read_clips() {
    std::vector<ClipRecord> clips = records<ClipRecord>(header_.clips, "clips");
    poses_ = records<PoseRecord>(header_.poses, "poses");
    if (header_.frame_count == 0 || poses_.empty()) {
      return;
    }
    std::size_t codes = 0;
    for (const PoseRecord& pose : poses_) {
      first_codes_.push_back(codes);
      codes += static_cast<std::size_t>(
          std::popcount(pose.moving & (kTranslationBits | kRotationBits | kScaleBits)));
    }
    if (codes != header_.codes_per_frame) {
      throw Error(fmt::format("its frames have {} numbers each, but its poses take {}",
                              header_.codes_per_frame, codes));
    }
    frames_ = locate({header_.frame_count, header_.frame_offset}, 2 * codes, "frames");
    if (character_.joints.empty()) {
      add_nameless_joints();
    } else if (poses_.size() != offsets_.size()) {
      throw Error(
          fmt::format("its clips move {} joints, but it has {}", poses_.size(), offsets_.size()));
    }
    if (clips.empty()) {
      clips.push_back({.name = 0, .frames = {0, header_.frame_count}, .rate_hz = 0, .flags = 0});
    }
    for (const ClipRecord& clip : clips) {
      if (clip.frames.count > 0) {
        character_.clips.push_back(read_clip(clip));
      }
    }
  }

  /// A file of clips alone gives each joint's parent, and nothing more.
  void add_nameless_joints() {
    character_.joints = {{.name = std::string(kNoSkeleton)}};
    first_posed_ = 1;
    for (std::size_t pose = 0; pose < poses_.size(); ++pose) {
      const JointIndex parent = parent_of(pose, poses_[pose].parent);
      character_.joints.push_back(
          {.parent = static_cast<JointIndex>(parent == kNoJoint ? 0 : parent + 1),
           .rest = transform_at(0, pose)});
    }
  }

  [[nodiscard]] Transform transform_at(std::size_t frame, std::size_t pose) const {
    const PoseRecord& record = poses_[pose];
    std::size_t code = frame * header_.codes_per_frame + first_codes_[pose];
    Numbers numbers = record.bases;
    for (std::size_t part = 0; part < numbers.size(); ++part) {
      if ((record.moving >> part & 1) != 0) {
        const double steps = read_number<std::uint16_t>(frames_ + 2 * code++);
        numbers[part] = from_glm(numbers[part] + steps * record.steps[part]);
      }
    }
    return to_transform(numbers);
  }

  /// A loop leads from its last frame back to its first, unless the exporter has repeated that.
  [[nodiscard]] std::size_t key_count(const ClipRecord& clip) const {
    const std::size_t size = 2 * std::size_t{header_.codes_per_frame};
    const std::byte* first = frames_ + clip.frames.first * size;
    const bool is_open = (clip.flags & kLoopFlag) != 0 &&
                         !std::equal(first, first + size, first + (clip.frames.count - 1) * size);
    return std::size_t{clip.frames.count} + (is_open ? 1 : 0);
  }

  RawClip read_clip(const ClipRecord& record) {
    RawClip clip{.name = name_at(record.name)};
    if (clip.name.empty()) {
      clip.name = to_utf8(file_.path.stem());
    }
    check_run(record.frames, header_.frame_count, clip.name, "frames");
    double rate = record.rate_hz;
    if (!std::isfinite(rate) || rate <= 0) {
      rate = kDefaultRateHz;
      file_.warn(fmt::format("clip '{}' states no frame rate; assuming {}", clip.name, rate));
    }
    const std::size_t keys = key_count(record);
    clip.duration_seconds = from_glm(static_cast<double>(keys - 1) / rate);
    spend(poses_.size(), 2 * sizeof(RawJointTracks));
    for (std::size_t pose = 0; pose < poses_.size(); ++pose) {
      const auto fill = [&](std::uint32_t bits, auto member, auto& track) {
        const std::size_t count = (poses_[pose].moving & bits) != 0 ? keys : 1;
        spend(count, sizeof(float) + sizeof(Quat));
        track.times.resize(count);
        track.values.resize(count);
        for (std::size_t key = 0; key < count; ++key) {
          track.times[key] = from_glm(static_cast<double>(key) / rate);
          track.values[key] =
              transform_at(record.frames.first + key % record.frames.count, pose).*member;
        }
      };
      RawJointTracks& tracks = clip.joints.emplace_back();
      tracks.joint = static_cast<JointIndex>(first_posed_ + pose);
      fill(kTranslationBits, &Transform::translation, tracks.translation);
      fill(kRotationBits, &Transform::rotation, tracks.rotation);
      fill(kScaleBits, &Transform::scale, tracks.scale);
    }
    return clip;
  }

  const ModelFile& file_;
  Header header_;
  std::uint64_t bytes_left_;
  RawCharacter character_;
  std::vector<Mat3x4> offsets_;  // For each of the file's own joints.
  std::array<Column, kColor + 1> columns_{};
  std::map<std::string, std::uint32_t> materials_;
  std::vector<PoseRecord> poses_;
  std::vector<std::size_t> first_codes_;  // Of each pose, within a frame.
  const std::byte* frames_ = nullptr;
  std::size_t first_posed_ = 0;
};

}  // namespace
}  // namespace iqm

RawCharacter read_iqm(const ModelFile& file) { return iqm::Reader(file).read(); }

}  // namespace osteon
