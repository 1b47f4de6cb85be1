#include "runtime/format/retarget_format.hpp"

#include <algorithm>
#include <cmath>

#include "osteon/retarget_map.hpp"
#include "runtime/pose/pose_layout.hpp"

namespace osteon {
namespace {

using format::Operation;

bool is_rotation(std::size_t first_float, const format::PoseKind& pose) noexcept {
  return first_float < layout::first_channel(pose.joints) &&
         first_float % layout::kBlockFloats / layout::kRowFloats == layout::kRotation;
}

/// A skeleton's limits, within which no size of a pose overflows 32 bits.
bool is_valid(const format::PoseKind& pose) noexcept {
  return pose.joints < kNoJoint && pose.channels < kNoChannel;
}

bool is_valid(const format::RetargetMap& map, std::size_t index) noexcept {
  const auto [operation, a, b, terms] = map.steps[index];
  if (terms >= map.terms.count) {
    return false;
  }
  switch (operation) {
    case Operation::kConstant:
      return true;
    case Operation::kRead:
      return a < map.source.joints;
    case Operation::kAffine:
    case Operation::kTwist:
      return a < index;
    case Operation::kMultiply:
    case Operation::kSlerp:
    case Operation::kRotate:
    case Operation::kAdd:
      return a < index && b < index;
    case Operation::kCarry:
      return a < map.source.joints && b < index;
  }
  return false;
}

bool is_valid(const format::RetargetMap& map, const format::Bounds& bounds) noexcept {
  const auto copies_fit = [&bounds](const format::Array<format::RetargetCopy>& copies,
                                    std::uint32_t from, std::uint32_t to) {
    return bounds.holds(copies) && std::all_of(copies.begin(), copies.end(), [&](const auto& copy) {
             return copy.from < from && copy.to < to;
           });
  };
  if (!bounds.holds_all(map.constants, map.links, map.terms, map.steps) ||
      map.steps.count > format::kMaxRetargetSteps || map.constants_id == 0 ||
      !is_valid(map.source) || !is_valid(map.target) ||
      map.constants.count != layout::value_count(map.target.joints, map.target.channels) ||
      !copies_fit(map.rotations, map.steps.count, map.target.joints) ||
      !copies_fit(map.translations, map.steps.count, map.target.joints) ||
      !copies_fit(map.channels, map.source.channels, map.target.channels)) {
    return false;
  }
  for (std::size_t index = 0; index < map.steps.count; ++index) {
    if (!is_valid(map, index)) {
      return false;
    }
  }
  return std::all_of(map.links.begin(), map.links.end(), [&map](const auto& link) {
    return is_rotation(link.source, map.source) && is_rotation(link.target, map.target);
  });
}

bool is_valid(const format::RetargetFit& fit, const format::RetargetMap& map,
              const format::Bounds& bounds) noexcept {
  const auto [x, y, z, w] = fit.turn;
  return std::abs(x * x + y * y + z * z + w * w - 1) < 1e-3F && fit.scale > 1e-9F &&
         fit.scale < 1e9F && bounds.holds(fit.twins) && fit.twins.count == map.source.joints &&
         std::all_of(
             fit.twins.begin(), fit.twins.end(),
             [&](JointIndex twin) { return twin == kNoJoint || twin < map.target.joints; });
}

/// A span of null if there is none.
std::span<const std::byte> find_section(std::span<const std::byte> file,
                                        format::SectionType type) noexcept {
  for (const format::Section& entry : format::section_table(file.data())) {
    if (entry.type == type && format::is_known(type, entry.version)) {
      return file.subspan(entry.offset, entry.size);
    }
  }
  return {};
}

}  // namespace

Result<RetargetMap> RetargetMap::open(std::span<const std::byte> bytes) noexcept {
  if (const Status status = format::check_container(bytes); !status.ok()) {
    return status;
  }
  const std::span<const std::byte> section = find_section(bytes, format::SectionType::kRetargetMap);
  if (section.data() == nullptr) {
    return Status{Code::kNotFound, "the file holds no retargeting map"};
  }
  const std::span<const std::byte> extra = find_section(bytes, format::SectionType::kRetargetFit);
  const auto* map = reinterpret_cast<const format::RetargetMap*>(section.data());
  const auto* fit = reinterpret_cast<const format::RetargetFit*>(extra.data());
  if (section.size() < sizeof(*map) || !is_valid(*map, format::Bounds(section)) ||
      (fit != nullptr &&
       (extra.size() < sizeof(*fit) || !is_valid(*fit, *map, format::Bounds(extra))))) {
    return format::corrupt("the retargeting map is damaged");
  }
  return RetargetMap(*map, fit);
}

}  // namespace osteon
