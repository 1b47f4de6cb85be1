#include <algorithm>
#include <utility>

#include "compare/clips/codec.hpp"
#include "osteon/bake.hpp"

namespace osteon::bench {
namespace {

class OsteonCodec final : public Codec {
 public:
  OsteonCodec(const Source& source, Encoding encoding, Simd simd)
      : simd_(simd), pose_(value_or_throw(Pose::create(source.skeleton))) {
    // Compact clips read their file's rest pose, which a game's many clips share. So a model with
    // few frames has its clips several times in the file that is copied.
    double frames = 0;
    for (const RawClip& clip : source.raw.clips) {
      frames += clip.duration_seconds * source.options.rate_hz;
    }
    RawCharacter raw = source.raw;
    for (int times = 1; times * frames < source.options.frames_a_file; ++times) {
      raw.clips.insert(raw.clips.end(), source.raw.clips.begin(), source.raw.clips.end());
    }
    open(bake(raw, {.max_error = source.options.max_error_metres,
                    .sample_rate_hz = source.options.rate_hz,
                    .encoding = encoding}));
  }

  [[nodiscard]] std::size_t bytes(std::size_t clip) const override {
    return clips_[clip].size_bytes();
  }

  void grow(std::size_t clips) override {
    while (clips_.size() < clips) {
      Buffer copy = value_or_throw(Buffer::create(files_[0].bytes().size()));
      std::ranges::copy(files_[0].bytes(), copy.bytes().begin());
      open(std::move(copy));
    }
  }

  void replay(std::size_t clip, std::span<const float> times) override {
    for (const float time : times) {
      throw_if_failed(sample(clips_[clip], time, pose_, simd_));
    }
  }

  void choose(std::span<const Pick> picks) override {
    chosen_.clear();
    for (const Pick& pick : picks) {
      chosen_.emplace_back(clips_[pick.clip], pick.seconds);
    }
  }

  void sample_chosen() override {
    for (const auto& [clip, time] : chosen_) {
      throw_if_failed(sample(clip, time, pose_, simd_));
    }
  }

  [[nodiscard]] std::vector<Transform> pose() const override {
    std::vector<Transform> joints(pose_.joint_count());
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
      joints[joint] = pose_.get(static_cast<JointIndex>(joint));
    }
    return joints;
  }

 private:
  void open(Buffer file) {
    const Asset asset = value_or_throw(Asset::open(file.bytes()));
    for (std::uint32_t clip = 0; clip < asset.clip_count(); ++clip) {
      clips_.push_back(asset.clip(clip));
    }
    files_.push_back(std::move(file));
  }

  Simd simd_;
  Pose pose_;
  std::vector<Buffer> files_;
  std::vector<Clip> clips_;
  std::vector<std::pair<Clip, float>> chosen_;
};

}  // namespace

std::unique_ptr<Codec> make_osteon_codec(const Source& source, Encoding encoding, Simd simd) {
  return std::make_unique<OsteonCodec>(source, encoding, simd);
}

}  // namespace osteon::bench
