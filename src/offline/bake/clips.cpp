#include "offline/bake/clips.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <functional>
#include <optional>

#include "offline/bake/compact/compact_baker.hpp"
#include "offline/bake/parallel.hpp"
#include "offline/edit/constraints.hpp"
#include "runtime/format/clip_format.hpp"

namespace osteon {
namespace {

/// Enough to even out the threads' loads, and few enough for a handler to cancel soon.
constexpr std::size_t kBatchClipsPerThread = 8;
/// Limits the memory of the clips that bake at once.
constexpr double kBatchKeys = 4e6;
/// A shorter clip has too little work to share among threads.
constexpr double kLongClipKeys = 30e3;

/// Half of a core's own cache. Past it the fast encoding loses much of its lead, and bytes count.
constexpr std::size_t kLongTakeBytes = std::size_t{256} * 1024;

struct ClipJob {
  const RawClip* clip = nullptr;
  double keys = 0;
  BakedClip baked{};
  std::exception_ptr failure{};
};

/// About how many keys baking `clip` goes through.
double count_keys(const RawClip& clip, double sample_rate_hz) {
  double keys = 0;
  const auto add = [&](const auto& track) {
    const auto own = static_cast<double>(track.times.size());
    keys += own > 1 && sample_rate_hz > 0 ? clip.duration_seconds * sample_rate_hz : own;
  };
  for (const RawJointTracks& tracks : clip.joints) {
    add(tracks.translation);
    add(tracks.rotation);
    add(tracks.scale);
  }
  for (const RawChannelTrack& track : clip.channels) {
    add(track.value);
  }
  return keys;
}

/// The first few of `clips`, and on one thread only the first.
std::vector<ClipJob> next_batch(std::span<const RawClip> clips, const BakeOptions& options) {
  const std::size_t threads = usable_threads(options.executor);
  const std::size_t most = threads > 1 ? kBatchClipsPerThread * threads : 1;
  std::vector<ClipJob> batch;
  double total = 0;
  for (const RawClip& clip : clips.first(std::min(most, clips.size()))) {
    const double keys = count_keys(clip, options.sample_rate_hz);
    total += keys;
    if (!batch.empty() && total > kBatchKeys) {
      break;
    }
    batch.push_back({&clip, keys});
  }
  return batch;
}

BakedClip encode(const Rig& rig, const RawClip& clip, const ClipOptions& options,
                 Encoding encoding) {
  if (encoding == Encoding::kCompact) {
    if (std::optional<BakedClip> small = compact::bake_clip(rig, clip, options)) {
      return std::move(*small);
    }
  }
  BakedClip fast = bake_fast_clip(rig, clip, options);
  if (encoding == Encoding::kAutomatic && !options.quick && fast.section.size() > kLongTakeBytes) {
    std::optional<BakedClip> small = compact::bake_clip(rig, clip, options);
    if (small && small->section.size() < fast.section.size()) {
      return std::move(*small);
    }
  }
  return fast;
}

BakedClip bake_clip(const Rig& rig, const RawClip& clip, double max_error,
                    const BakeOptions& options) {
  BakedClip baked = encode(rig, clip, {max_error, options.quick}, options.encoding);
  const auto stored = static_cast<float>(baked.error);
  std::memcpy(&baked.section[offsetof(format::Clip, measured_error)], &stored, sizeof(stored));
  return baked;
}

void run_job(const Rig& rig, double max_error, const BakeOptions& options, ClipJob& job) {
  try {
    const RawClip& clip = *job.clip;
    std::optional<RawClip> edited;
    if (!rig.character.constraints.empty()) {
      edited = constrained(rig.character, clip);
    }
    if (options.sample_rate_hz > 0) {
      edited = resample(edited ? *edited : clip, options.sample_rate_hz);
    }
    job.baked = bake_clip(rig, edited ? *edited : clip, max_error, options);
  } catch (const Error& error) {
    job.failure =
        std::make_exception_ptr(Error(fmt::format("clip '{}': {}", job.clip->name, error.what())));
  }
}

/// A long clip that would keep the others waiting gets all threads. The rest get one each.
void run_batch(const Rig& rig, double max_error, const BakeOptions& options,
               std::span<ClipJob> batch) {
  std::vector<ClipJob*> longest_first;
  double keys_left = 0;
  for (ClipJob& job : batch) {
    longest_first.push_back(&job);
    keys_left += job.keys;
  }
  std::ranges::sort(longest_first, std::greater(), &ClipJob::keys);
  const auto threads = static_cast<double>(usable_threads(options.executor));
  std::span<ClipJob*> left = longest_first;
  while (!left.empty() && left[0]->keys > std::max(kLongClipKeys, keys_left / threads)) {
    run_job({rig.character, rig.skeleton, rig.probes, options.executor}, max_error, options,
            *left[0]);
    keys_left -= left[0]->keys;
    left = left.subspan(1);
  }
  for_each_index(options.executor, left.size(),
                 [&](std::size_t index) { run_job(rig, max_error, options, *left[index]); });
}

}  // namespace

std::vector<BakedClip> bake_clips(const Rig& rig, double max_error, double units_per_metre,
                                  const BakeOptions& options) {
  const std::span<const RawClip> clips = rig.character.clips;
  const double millimetres = 1000 / units_per_metre;
  std::vector<BakedClip> baked;
  while (baked.size() < clips.size()) {
    std::vector<ClipJob> batch = next_batch(clips.subspan(baked.size()), options);
    for (std::size_t index = 0; options.on_progress && index < batch.size(); ++index) {
      options.on_progress(
          {Progress::Stage::kBaking, batch[index].clip->name, baked.size() + index, clips.size()});
    }
    run_batch(rig, max_error, options, batch);
    for (ClipJob& job : batch) {
      if (job.failure) {
        std::rethrow_exception(job.failure);
      }
      if (job.baked.error > max_error && options.on_warning) {
        options.on_warning(fmt::format(
            "clip '{}': 32-bit floats cannot reach an error of {:.3g} mm; it is within {:.3g} mm",
            job.clip->name, max_error * millimetres, job.baked.error * millimetres));
      }
      baked.push_back(std::move(job.baked));
    }
  }
  return baked;
}

}  // namespace osteon
