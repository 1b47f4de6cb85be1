#include "offline/import/input.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include "offline/import/text.hpp"
#include "osteon/file.hpp"

namespace osteon {
namespace {

/// `bytes` start with a byte-order mark.
std::string utf16_to_utf8(std::string_view bytes) {
  const std::size_t high = bytes.starts_with('\xfe') ? 0 : 1;
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    units += static_cast<char16_t>((static_cast<unsigned char>(bytes[i + high]) << 8) |
                                   static_cast<unsigned char>(bytes[i + 1 - high]));
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    throw Error("its text is not valid UTF-16");
  }
}

}  // namespace

InputBytes::InputBytes(const InputFile& file, std::uintmax_t max_bytes) {
  if (file.path.empty() && !file.bytes) {
    throw Error("a file to read has neither a path nor bytes");
  }
  for (const InputFile& companion : file.companions) {
    if (!companion.bytes) {
      throw Error(companion.path.string() + ": a companion must be in memory");
    }
  }
  std::error_code unreadable;
  if ((file.bytes ? file.bytes->size() : file_size(file.path, unreadable)) > max_bytes &&
      !unreadable) {
    const bool is_huge = max_bytes >> 30 > 0;
    throw Error(fmt::format("{}: it is larger than the limit of {} {}", file.path.string(),
                            max_bytes >> (is_huge ? 30 : 20), is_huge ? "GiB" : "MiB"));
  }
  if (!file.bytes) {
    from_disk_ = read_file(file.path);
  }
  bytes_ = file.bytes.value_or(from_disk_.bytes());
  if (const std::string_view text = as_text(bytes_);
      text.starts_with("\xfe\xff") || text.starts_with("\xff\xfe")) {
    recoded_ = naming_file(file.path, [&] { return utf16_to_utf8(text); });
    bytes_ = std::as_bytes(std::span(recoded_));
  }
}

std::string read_text(const InputFile& file) {
  constexpr std::uintmax_t kMaxTextBytes = 16 << 20;
  const InputBytes content(file, kMaxTextBytes);
  const std::string_view text = without_byte_order_mark(as_text(content.bytes()));
  if (text.find('\0') != std::string_view::npos) {
    throw Error(file.path.string() +
                ": it is not text, or is UTF-16 with no byte-order mark; save it as UTF-8");
  }
  return std::string(text);
}

}  // namespace osteon
