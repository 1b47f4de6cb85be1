#include <algorithm>
#include <array>
#include <string>

#include "runtime/format/format.hpp"
#include "support/baked.hpp"
#include "support/expect.hpp"
#include "support/random.hpp"

namespace osteon::test {
namespace {

/// A few kilobytes that hold every kind of section and track.
Buffer small_file() {
  RawCharacter character = random_character(11, {.joints = 9}, {.vertices = 11, .influences = 3});
  Random random(11);
  character.clips = {random_clip(random, character, 0.3F)};
  RawClip even{.name = "even", .duration_seconds = 0.5F, .joints = {{.joint = 1}}};
  for (int key = 0; key <= 15; ++key) {
    RawJointTracks& tracks = even.joints[0];
    tracks.rotation.times.push_back(static_cast<float>(key) / 30);
    tracks.rotation.values.push_back(random.rotation(20));
    tracks.translation.times = tracks.rotation.times;
    tracks.translation.values.push_back(random.vector(0.1F));
  }
  character.clips.push_back(even);
  character.meshes.push_back({.positions = {{1, 2, 3}}, .material = 0, .bones = {{2}}});
  character.materials = {{"paint", {.base_color_texture = {.image = 0}}}};
  character.images = {{"paint.png", "image/png", std::vector(5, std::byte{1})}};
  return bake(character, {.max_error = 0.01});
}

/// Reads all that an asset offers, and checks each index that it hands to a caller.
class AssetWalk {
 public:
  explicit AssetWalk(const Buffer& file, const Asset& asset) : file_(file.bytes()), asset_(asset) {}

  void run() const {
    walk_skeleton();
    for (std::uint32_t index = 0; index < asset_.mesh_count(); ++index) {
      walk_mesh(asset_.mesh(index));
    }
    for (std::uint32_t index = 0; index < asset_.material_count(); ++index) {
      const Material material = asset_.material(index);
      expect_in_file(material.name);
      expect_index_or(kNoImage, material.surface.base_color_texture.image, asset_.image_count());
    }
    for (std::uint32_t index = 0; index < asset_.image_count(); ++index) {
      const Image image = asset_.image(index);
      expect_in_file(image.name, image.mime_type, image.bytes);
    }
    for (const Simd simd : supported_simds()) {
      play(simd);
    }
  }

 private:
  void expect_in_file(const auto&... ranges) const {
    for (const auto bytes : {std::as_bytes(std::span(ranges))...}) {
      EXPECT_TRUE(bytes.empty() || (bytes.data() >= file_.data() &&
                                    bytes.data() + bytes.size() <= file_.data() + file_.size()));
    }
  }

  static void expect_index_or(std::uint32_t none, std::uint32_t index, std::size_t count) {
    EXPECT_TRUE(index == none || index < count) << index << " of " << count;
  }

  void walk_skeleton() const {
    const Skeleton skeleton = asset_.skeleton();
    expect_in_file(skeleton.parents(), skeleton.inherit_modes(), skeleton.rest_transforms(),
                   skeleton.rest_channels(), asset_.skin().joints, asset_.skin().offsets);
    for (std::uint32_t joint = 0; joint < skeleton.joint_count(); ++joint) {
      expect_in_file(skeleton.joint_name(joint));
      expect_index_or(kNoJoint, skeleton.parents()[joint], joint);
    }
    for (std::uint32_t channel = 0; channel < skeleton.channel_count(); ++channel) {
      expect_in_file(skeleton.channel_name(channel));
    }
  }

  void walk_mesh(const Mesh& mesh) const {
    expect_in_file(mesh.name(), mesh.indices(), mesh.source_vertices(), mesh.uvs(1),
                   mesh.colors(0));
    expect_index_or(kNoMaterial, mesh.material(), asset_.material_count());
    for (const std::span<const std::uint32_t> indices : {mesh.indices(), mesh.source_vertices()}) {
      EXPECT_TRUE(indices.empty() || std::ranges::max(indices) < mesh.vertex_count());
    }
    for (std::uint32_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
      std::array<Influence, 4> influences;
      mesh.influences(vertex, influences);
      EXPECT_LT(std::ranges::max(influences, {}, &Influence::bone).bone,
                asset_.skin().joints.size());
      static_cast<void>(mesh.vertex(vertex));
      static_cast<void>(mesh.morph_delta(1, vertex));
    }
    for (std::uint32_t target = 0; target < mesh.morph_target_count(); ++target) {
      expect_in_file(mesh.morph_target(target).name);
      EXPECT_LT(mesh.morph_target(target).channel, asset_.skeleton().channel_count());
    }
  }

  void play(Simd simd) const {
    Frame frame(asset_, simd);
    for (std::uint32_t index = 0; index < asset_.clip_count(); ++index) {
      const Clip clip = asset_.clip(index);
      expect_in_file(clip.name());
      for (const float time : {1e30F, 0.0F, 0.29F, 0.13F}) {
        const Status status = sample(clip, time, frame.pose, simd);
        EXPECT_TRUE(status.ok() || status.code == Code::kSkeletonMismatch) << status.message;
      }
      frame.update_matrices();
    }
    for (std::uint32_t index = 0; index < asset_.mesh_count(); ++index) {
      static_cast<void>(frame.skin(index));
      EXPECT_TRUE(skinned_bounds(asset_.mesh(index), frame.palette, frame.pose.channels()).ok());
    }
  }

  std::span<const std::byte> file_;
  Asset asset_;
};

TEST(Asset, RefusesEveryTruncation) {
  const Buffer whole = small_file();
  ASSERT_TRUE(succeeds(Asset::open(whole.bytes()).status()));
  for (std::size_t size = 0; size < whole.bytes().size(); ++size) {
    const Status status = Asset::open(copy_of(whole.bytes().first(size)).bytes()).status();
    // Less than the magic number may be any kind of file.
    ASSERT_TRUE(status.code == Code::kTruncated || (size < 8 && status.code == Code::kNotAnAsset))
        << size << " bytes: " << status.message;
  }
}

TEST(Asset, RefusesAFlippedBitInAnyByte) {
  Buffer file = small_file();
  for (std::size_t index = 0; index < file.bytes().size(); ++index) {
    const auto bit = static_cast<std::byte>(1U << (index % 8));
    file.bytes()[index] ^= bit;
    ASSERT_FALSE(Asset::open(file.bytes()).ok()) << "byte " << index;
    file.bytes()[index] ^= bit;
  }
  file.bytes().back() ^= std::byte{1};
  EXPECT_TRUE(fails_with(Code::kCorrupt, Asset::open(file.bytes()).status()));
}

TEST(Asset, DamageBehindAValidChecksumIsRefusedOrHarmless) {
  const Buffer whole = small_file();
  int refused = 0;
  int played = 0;
  for (std::size_t index = 0; index < whole.bytes().size(); ++index) {
    const auto original = static_cast<int>(whole.bytes()[index]);
    for (const int value : {0, 0x7f, 0xff, original + 1, original - 1, original + 64}) {
      Buffer file = copy_of(whole.bytes());
      file.bytes()[index] = static_cast<std::byte>(value);
      format::seal(file.bytes());
      const Result<Asset> opened = Asset::open(file.bytes());
      ++(opened.ok() ? played : refused);
      if (opened.ok()) {
        EXPECT_NO_THROW(AssetWalk(file, opened.value()).run());
        ASSERT_FALSE(HasFailure()) << "byte " << index << " set to " << value;
      }
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_GT(played, 0);
}

TEST(Asset, RefusesANewerVersion) {
  Buffer file = small_file();
  ++reinterpret_cast<format::Header*>(file.bytes().data())->version;
  // A later version may also change how the checksum is made.
  EXPECT_TRUE(fails_with(Code::kNewerVersion, Asset::open(file.bytes()).status()));
  format::seal(file.bytes());
  EXPECT_TRUE(fails_with(Code::kNewerVersion, Asset::open(file.bytes()).status()));
}

TEST(Asset, RefusesAnotherKindOfFile) {
  const std::string text(200, 'x');
  EXPECT_TRUE(fails_with(Code::kNotAnAsset,
                         Asset::open(copy_of(std::as_bytes(std::span(text))).bytes()).status()));
}

TEST(Asset, NeedsSixteenByteAlignmentAndNoMore) {
  const Buffer file = small_file();
  Buffer shifted = Buffer::create(file.bytes().size() + 16).value();
  const auto open_at = [&](std::size_t offset) {
    std::ranges::copy(file.bytes(), &shifted.bytes()[offset]);
    return Asset::open(shifted.bytes().subspan(offset, file.bytes().size()));
  };
  EXPECT_TRUE(fails_with(Code::kInvalidArgument, open_at(8).status()));
  const Result<Asset> opened = open_at(16);
  ASSERT_TRUE(succeeds(opened.status()));
  AssetWalk(shifted, opened.value()).run();
}

}  // namespace
}  // namespace osteon::test
