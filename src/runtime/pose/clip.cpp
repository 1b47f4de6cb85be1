#include "osteon/clip.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/core/access.hpp"
#include "runtime/format/clip_file.hpp"
#include "runtime/format/compact_view.hpp"
#include "runtime/kernels/kernels.hpp"

namespace osteon {
namespace {

/// Calls `visit(frame_count, frame_rate, times)`. There are times only if the rate is 0.
template <class Visit>
void for_each_timeline(const format::Clip& clip, const Visit& visit) noexcept {
  if (!clip.is_compact()) {
    for (const format::Stream& stream : clip.fast.streams) {
      visit(stream.frame_count, stream.frame_rate,
            clip.fast.times.data() + (stream.frame_rate > 0 ? 0 : stream.first_time));
    }
  } else if (clip.compact.curve_count > 0) {
    visit(clip.compact.frame_count, clip.compact.frame_rate, format::CompactView(clip).times());
  }
}

}  // namespace

std::string_view Clip::name() const noexcept { return view(data_->name); }
float Clip::duration_seconds() const noexcept { return data_->duration_seconds; }
std::uint32_t Clip::joint_count() const noexcept { return data_->joint_count; }
std::size_t Clip::size_bytes() const noexcept { return data_->size_bytes; }
Encoding Clip::encoding() const noexcept {
  return data_->is_compact() ? Encoding::kCompact : Encoding::kFast;
}
float Clip::measured_error() const noexcept { return data_->measured_error; }
std::uint64_t Clip::skeleton_id() const noexcept { return data_->skeleton_id; }
std::uint32_t Clip::event_count() const noexcept { return data_->events.count; }
bool Clip::has_root_motion() const noexcept { return data_->root_keys.count > 0; }

std::span<const FootMarker> Clip::foot_markers() const noexcept {
  return data_->foot_markers.span();
}

Event Clip::event(std::uint32_t index) const noexcept {
  if (index >= data_->events.count) {
    return {};
  }
  const format::Event& stored = data_->events[index];
  const char* text = data_->event_text.data() + stored.text_offset;
  Event event{{text, stored.name_size},
              {text + stored.name_size, stored.payload_size},
              stored.time_seconds};
  if (offset_ != 0) {
    for (const format::Window& window : ClipFile(*this).windows()) {
      if (index == window.begin || index == window.end) {
        event.edge = index == window.begin ? Edge::kBegin : Edge::kEnd;
      }
    }
  }
  return event;
}

std::uint32_t Clip::key_count() const noexcept {
  std::uint32_t most = 1;
  for_each_timeline(*data_, [&most](std::uint32_t count, double /*rate*/, const float* /*times*/) {
    most = std::max(most, count);
  });
  return most;
}

std::size_t Clip::key_times(std::span<float> seconds) const noexcept {
  std::size_t total = 0;
  for_each_timeline(*data_, [&](std::uint32_t count, double rate, const float* times) {
    for (std::uint32_t key = 0; key < count && total + key < seconds.size(); ++key) {
      if (rate == 0) {
        seconds[total + key] = times[key];
      } else {
        seconds[total + key] =
            key + 1 < count ? static_cast<float>(key / rate) : data_->duration_seconds;
      }
    }
    total += count;
  });
  return total;
}

Status sample(const Clip& clip, float time_seconds, const PoseView& pose, Simd simd) noexcept {
  const format::Clip& data = Access::data(clip);
  const Kernels* kernels = kernels_for(simd);
  if (kernels == nullptr) {
    return kUnsupportedSimd;
  }
  if (!Access::matches(pose, data.skeleton_id, data.joint_count, data.channel_count)) {
    return {Code::kSkeletonMismatch,
            "the clip is empty or was baked for another skeleton; if only their meshes differ, "
            "`evaluate` plays it"};
  }
  if (!std::isfinite(time_seconds)) {
    return {Code::kInvalidArgument, "the time is not finite"};
  }
  kernels->sample(data, time_seconds, Access::values(pose));
  return {};
}

}  // namespace osteon
