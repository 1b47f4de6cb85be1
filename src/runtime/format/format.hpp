// The .osteon container, and the parts that every section is made of.
// docs/internals/file-format.md describes the same bytes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "osteon/export.hpp"
#include "osteon/status.hpp"

namespace osteon::format {

static_assert(std::endian::native == std::endian::little, "files are used in place");

inline constexpr char kMagic[8] = {'\x89', 'O', 'S', 'T', 'E', 'O', 'N', '\n'};
inline constexpr std::uint32_t kVersion = 1;
/// What a reader may rely on. The writer aligns sections to a cache line.
inline constexpr std::size_t kAlignment = 16;

struct Header {
  char magic[8];
  std::uint32_t version;
  std::uint32_t section_count;
  std::uint64_t size;
  std::uint64_t checksum;  ///< Of every byte after the header.
};

constexpr std::uint32_t fourcc(const char (&text)[5]) {
  return static_cast<std::uint32_t>(text[0] | text[1] << 8 | text[2] << 16 | text[3] << 24);
}

enum class SectionType : std::uint32_t {
  kSkeleton = fourcc("SKEL"),
  kSkin = fourcc("SKIN"),
  kScene = fourcc("SCEN"),
  kVisibility = fourcc("VISI"),
  kAvatar = fourcc("AVAT"),
  kWindows = fourcc("WIND"),
  kContacts = fourcc("CNTC"),
  kSprings = fourcc("SPRG"),
  kClip = fourcc("CLIP"),
  kMesh = fourcc("MESH"),
  kSkinMethods = fourcc("SKMT"),
  kMaterial = fourcc("MATL"),
  kImage = fourcc("IMAG"),
  kGraph = fourcc("GRPH"),
  kMatch = fourcc("MTCH"),
  kRetargetMap = fourcc("RMAP"),
  kRetargetFit = fourcc("RFIT"),
};

/// An entry of the table that follows the header. Those of one type are consecutive.
struct Section {
  SectionType type;
  std::uint16_t version;
  std::uint16_t required;  ///< If 0, a reader that does not know the section skips it.
  std::uint64_t offset;
  std::uint64_t size;
};

/// Whether this release reads sections of that type and version.
constexpr bool is_known(SectionType type, std::uint16_t version) noexcept {
  switch (type) {
    case SectionType::kSkeleton:
    case SectionType::kSkin:
    case SectionType::kScene:
    case SectionType::kVisibility:
    case SectionType::kAvatar:
    case SectionType::kSprings:
    case SectionType::kMesh:
    case SectionType::kSkinMethods:
    case SectionType::kMaterial:
    case SectionType::kImage:
    case SectionType::kWindows:
    case SectionType::kContacts:
    case SectionType::kMatch:
    case SectionType::kRetargetMap:
    case SectionType::kRetargetFit:
      return version == 1;
    case SectionType::kClip:
    case SectionType::kGraph:
      return version == 1 || version == 2;
  }
  return false;
}

/// The section table of a file that is at least that long.
inline std::span<const Section> section_table(const std::byte* file) noexcept {
  return {reinterpret_cast<const Section*>(file + sizeof(Header)),
          reinterpret_cast<const Header*>(file)->section_count};
}

/// Checks the header, the checksum, each section's place, and that all required ones are known.
Status check_container(std::span<const std::byte> file) noexcept;

/// Values that lie `offset` bytes after this very object, so it must be read where it is stored.
template <class T>
struct Array {
  std::uint32_t offset;
  std::uint32_t count;

  [[nodiscard]] const T* data() const noexcept {
    return reinterpret_cast<const T*>(reinterpret_cast<const std::byte*>(this) + offset);
  }
  [[nodiscard]] std::span<const T> span() const noexcept { return {data(), count}; }
  [[nodiscard]] const T* begin() const noexcept { return data(); }
  [[nodiscard]] const T* end() const noexcept { return data() + count; }
  const T& operator[](std::size_t index) const noexcept { return data()[index]; }
};

/// UTF-8, with no terminator.
using Text = Array<char>;

inline std::string_view view(const Text& text) noexcept { return {text.data(), text.count}; }

/// The bytes of one section, against which its arrays are checked.
class Bounds {
 public:
  explicit Bounds(std::span<const std::byte> section) noexcept : section_(section) {}

  [[nodiscard]] std::size_t size() const noexcept { return section_.size(); }

  /// Whether `array`, a member of the section, is aligned and ends inside it.
  template <class T>
  [[nodiscard]] bool holds(const Array<T>& array,
                           std::size_t alignment = alignof(T)) const noexcept {
    const auto position = reinterpret_cast<const std::byte*>(&array) - section_.data();
    const std::uint64_t first = static_cast<std::uint64_t>(position) + array.offset;
    return first % alignment == 0 && first + std::uint64_t{array.count} * sizeof(T) <= size();
  }

  [[nodiscard]] bool holds_all(const auto&... arrays) const noexcept {
    return (holds(arrays) && ...);
  }

 private:
  std::span<const std::byte> section_;
};

/// A list of names, end to end.
struct Names {
  Text text;
  Array<std::uint32_t> ends;

  /// Empty past the count.
  OSTEON_API std::string_view operator[](std::size_t index) const noexcept;
  /// The first index of `name`, or the count.
  [[nodiscard]] OSTEON_API std::uint32_t find(std::string_view name) const noexcept;
  [[nodiscard]] bool is_valid(const Bounds& bounds, std::size_t count) const noexcept;
};

constexpr Status corrupt(const char* cause) noexcept { return {Code::kCorrupt, cause}; }

/// A 64-bit hash that reads several gigabytes a second. It detects damage, not tampering.
OSTEON_API std::uint64_t hash(std::span<const std::byte> bytes) noexcept;

/// Writes the checksum into the header of `file`, which is at least a header long.
OSTEON_API void seal(std::span<std::byte> file) noexcept;

}  // namespace osteon::format
