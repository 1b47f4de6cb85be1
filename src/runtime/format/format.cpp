#include "runtime/format/format.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace osteon::format {
namespace {

/// A bijection of `state` for each `word`, so a change to one word always changes the result.
std::uint64_t mix(std::uint64_t state, std::uint64_t word) noexcept {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  const std::uint64_t product = (state ^ word) * kGoldenRatio;
  return product ^ (product >> 29);
}

Status check_header(std::span<const std::byte> bytes) noexcept {
  constexpr Status kCut = {Code::kTruncated, "the file is cut short"};
  if (bytes.empty()) {
    return {Code::kTruncated, "the file is empty"};
  }
  if (std::memcmp(bytes.data(), kMagic, std::min(bytes.size(), sizeof(kMagic))) != 0) {
    return {Code::kNotAnAsset, "it is not an .osteon file"};
  }
  if (bytes.size() < sizeof(Header)) {
    return kCut;
  }
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % kAlignment != 0) {
    return {Code::kInvalidArgument, "the file's bytes must be aligned to 16 bytes in memory"};
  }
  const auto& header = *reinterpret_cast<const Header*>(bytes.data());
  if (header.version > kVersion) {
    return {Code::kNewerVersion, "the file was written by a later release of osteon"};
  }
  if (header.size > bytes.size()) {
    return kCut;
  }
  const std::uint64_t table_end =
      sizeof(Header) + std::uint64_t{header.section_count} * sizeof(Section);
  if (header.version == 0 || header.size != bytes.size() || table_end > header.size) {
    return corrupt("the file is damaged: its header does not describe it");
  }
  if (hash(bytes.subspan(sizeof(Header))) != header.checksum) {
    return corrupt("the file is damaged: its checksum is wrong");
  }
  return {};
}

}  // namespace

Status check_container(std::span<const std::byte> file) noexcept {
  if (const Status status = check_header(file); !status.ok()) {
    return status;
  }
  const std::span<const Section> table = section_table(file.data());
  // Sections may not overlap, so checking them all takes time in proportion to the file.
  std::uint64_t end = sizeof(Header) + table.size_bytes();
  for (const Section& entry : table) {
    if (entry.offset < end || entry.offset % kAlignment != 0 || entry.offset > file.size() ||
        entry.size > file.size() - entry.offset) {
      return corrupt("a section lies outside its place in the file");
    }
    if (entry.required != 0 && !is_known(entry.type, entry.version)) {
      return {Code::kNewerVersion, "the file has a section that needs a later osteon"};
    }
    end = entry.offset + entry.size;
  }
  return {};
}

std::string_view Names::operator[](std::size_t index) const noexcept {
  if (index >= ends.count) {
    return {};
  }
  const std::uint32_t first = index == 0 ? 0 : ends[index - 1];
  return {text.data() + first, ends[index] - first};
}

std::uint32_t Names::find(std::string_view name) const noexcept {
  std::uint32_t index = 0;
  while (index < ends.count && (*this)[index] != name) {
    ++index;
  }
  return index;
}

bool Names::is_valid(const Bounds& bounds, std::size_t count) const noexcept {
  return bounds.holds_all(text, ends) && ends.count == count &&
         std::is_sorted(ends.begin(), ends.end()) && (count == 0 || ends[count - 1] <= text.count);
}

std::uint64_t hash(std::span<const std::byte> bytes) noexcept {
  constexpr std::size_t kChunk = 4 * sizeof(std::uint64_t);
  std::array<std::uint64_t, 4> states = {1, 2, 3, 4};
  // Word by word, so that the four chains stay in registers.
  const auto absorb = [&states](const std::byte* chunk) {
    for (std::uint64_t& state : states) {
      std::uint64_t word = 0;
      std::memcpy(&word, chunk, sizeof(word));
      chunk += sizeof(word);
      state = mix(state, word);
    }
  };
  std::size_t done = 0;
  for (; done + kChunk <= bytes.size(); done += kChunk) {
    absorb(bytes.data() + done);
  }
  if (done < bytes.size()) {
    std::byte last[kChunk] = {};
    std::memcpy(last, bytes.data() + done, bytes.size() - done);
    absorb(last);
  }
  std::uint64_t result = bytes.size();
  for (const std::uint64_t state : states) {
    result = mix(result, state);
  }
  return result;
}

void seal(std::span<std::byte> file) noexcept {
  const std::uint64_t checksum = hash(file.subspan(sizeof(Header)));
  std::memcpy(file.data() + offsetof(Header, checksum), &checksum, sizeof(checksum));
}

}  // namespace osteon::format
