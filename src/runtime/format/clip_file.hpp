// The way from a clip to the other sections of its file, which `Asset::open` has checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>

#include "runtime/core/access.hpp"
#include "runtime/format/clip_format.hpp"
#include "runtime/format/rig_format.hpp"
#include "runtime/format/scene_format.hpp"

namespace osteon {

class ClipFile {
 public:
  /// `offset` is the clip's in its file, and not 0.
  ClipFile(const format::Clip& clip, std::size_t offset) noexcept
      : file_(reinterpret_cast<const std::byte*>(&clip) - offset), offset_(offset) {}
  explicit ClipFile(const Clip& clip) noexcept
      : ClipFile(Access::data(clip), Access::offset(clip)) {}

  [[nodiscard]] Skeleton skeleton() const noexcept {
    const format::Section* entry = format::section_table(file_).data();
    while (!is(*entry, format::SectionType::kSkeleton)) {
      ++entry;
    }
    return Access::make<Skeleton>(*reinterpret_cast<const format::Skeleton*>(file_ + entry->offset),
                                  before_clips<format::Scene>(format::SectionType::kScene));
  }

  /// Null if no clip of the file has any.
  [[nodiscard]] const format::Visibility* visibility() const noexcept {
    return before_clips<format::Visibility>(format::SectionType::kVisibility);
  }

  [[nodiscard]] std::span<const format::VisibilityTrack> visibility_tracks() const noexcept {
    const format::Visibility* section = visibility();
    return section != nullptr ? own(section->tracks) : std::span<const format::VisibilityTrack>();
  }

  [[nodiscard]] std::span<const format::Window> windows() const noexcept {
    const auto* section = before_clips<format::Windows>(format::SectionType::kWindows);
    return section != nullptr ? own(section->windows) : std::span<const format::Window>();
  }

  /// Whether the foot's toe stands still at that time. It never does in a file without contacts.
  [[nodiscard]] bool is_in_contact(Foot foot, float seconds) const noexcept {
    const auto* section = before_clips<format::Contacts>(format::SectionType::kContacts);
    if (section == nullptr) {
      return false;
    }
    const format::Section* first = first_clip();
    const format::Contact* next = std::partition_point(
        section->contacts.begin(), section->contacts.end(), [&](const format::Contact& each) {
          return std::tuple(first[each.clip].offset, each.foot, each.end_seconds) <
                 std::tuple(std::uint64_t{offset_}, foot, seconds);
        });
    return next != section->contacts.end() && first[next->clip].offset == offset_ &&
           next->foot == foot && next->begin_seconds <= seconds;
  }

  [[nodiscard]] const std::byte* bytes() const noexcept { return file_; }

 private:
  [[nodiscard]] const format::Section* first_clip() const noexcept {
    const format::Section* first = format::section_table(file_).data();
    while (!is(*first, format::SectionType::kClip)) {
      ++first;
    }
    return first;
  }

  /// This clip's among entries that are in order of their clips.
  template <class T>
  [[nodiscard]] std::span<const T> own(const format::Array<T>& entries) const noexcept {
    const format::Section* first = first_clip();
    const T* begin = std::partition_point(entries.begin(), entries.end(), [&](const T& each) {
      return first[each.clip].offset < offset_;
    });
    return {begin, std::find_if(begin, entries.end(),
                                [&](const T& each) { return first[each.clip].offset != offset_; })};
  }

  static bool is(const format::Section& entry, format::SectionType type) noexcept {
    return entry.type == type && format::is_known(type, entry.version);
  }

  template <class T>
  [[nodiscard]] const T* before_clips(format::SectionType type) const noexcept {
    for (const format::Section* entry = format::section_table(file_).data();
         !is(*entry, format::SectionType::kClip); ++entry) {
      if (is(*entry, type)) {
        return reinterpret_cast<const T*>(file_ + entry->offset);
      }
    }
    return nullptr;
  }

  const std::byte* file_;
  std::size_t offset_;
};

}  // namespace osteon
