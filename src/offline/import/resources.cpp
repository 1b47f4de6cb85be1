#include "offline/import/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <optional>

#include "offline/import/text.hpp"

namespace osteon {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

bool has_scheme(std::string_view reference, std::string_view scheme) {
  return ascii_lower(reference.substr(0, scheme.size())) == scheme;
}

constexpr std::uint8_t kNotBase64 = 64;
constexpr auto kBase64Digits = [] {
  constexpr auto kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"sv;
  std::array<std::uint8_t, 256> digits{};
  digits.fill(kNotBase64);
  for (std::size_t i = 0; i < kAlphabet.size(); ++i) {
    digits[static_cast<unsigned char>(kAlphabet[i])] = static_cast<std::uint8_t>(i);
  }
  digits['-'] = digits['+'];
  digits['_'] = digits['/'];
  return digits;
}();

/// The fast path: takes groups of four digits off `text` until it meets anything else.
std::vector<std::byte> take_base64_groups(std::string_view& text) {
  std::vector<std::byte> bytes((text.size() / 4 * 3) + 2);
  std::byte* out = bytes.data();
  std::string_view rest = text;
  const auto digit = [&](std::size_t i) {
    return std::uint32_t{kBase64Digits[static_cast<unsigned char>(rest[i])]};
  };
  while (rest.size() >= 4 && (digit(0) | digit(1) | digit(2) | digit(3)) < kNotBase64) {
    const std::uint32_t bits = (digit(0) << 18) | (digit(1) << 12) | (digit(2) << 6) | digit(3);
    *out++ = static_cast<std::byte>(bits >> 16);
    *out++ = static_cast<std::byte>(bits >> 8);
    *out++ = static_cast<std::byte>(bits);
    rest.remove_prefix(4);
  }
  text = rest;
  bytes.resize(out - bytes.data());
  return bytes;
}

std::vector<std::byte> base64_decode(std::string_view text) {
  std::vector<std::byte> bytes = take_base64_groups(text);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char c : text) {
    const std::uint8_t digit = kBase64Digits[static_cast<unsigned char>(c)];
    if (digit != kNotBase64) {
      bits = (bits << 6) | digit;
      bit_count += 6;
      if (bit_count >= 8) {
        bit_count -= 8;
        bytes.push_back(static_cast<std::byte>(bits >> bit_count));
      }
    } else if (c == '=') {
      bit_count = 0;
    } else if (" \t\r\n"sv.find(c) == std::string_view::npos) {
      throw Error("embedded data is not valid base64");
    }
  }
  return bytes;
}

std::vector<std::byte> decode_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) {
    throw Error("a data URI has no data");
  }
  std::string_view data = uri.substr(comma + 1);
  std::string unescaped;
  if (data.find('%') != std::string_view::npos) {
    unescaped = percent_decode(data);
    data = unescaped;
  }
  if (ascii_lower(uri.substr(0, comma)).ends_with(";base64")) {
    return base64_decode(data);
  }
  const auto bytes = std::as_bytes(std::span(data));
  return {bytes.begin(), bytes.end()};
}

std::string_view file_name(std::string_view reference) {
  return reference.substr(reference.find_last_of("/\\") + 1);
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : fs::path(".");
}

// Links are followed, so that one inside the folder cannot lead out of it.
bool is_inside(const fs::path& path, const fs::path& folder) {
  std::error_code error;
  const fs::path relative = fs::relative(path, folder, error);
  return !error && !relative.empty() && *relative.begin() != "..";
}

/// The bytes of the model's companion in memory at `path`.
std::optional<std::span<const std::byte>> find_companion(const ModelFile& model,
                                                         const fs::path& path) {
  for (const InputFile& companion : *model.companions) {
    if (companion.path.lexically_normal() == path.lexically_normal()) {
      return companion.bytes;
    }
  }
  return std::nullopt;
}

// Tries the reference decoded, then as written: not every exporter encodes its URIs.
std::optional<fs::path> find_file(const ModelFile& model, std::string_view reference) {
  if (has_scheme(reference, "file://")) {
    reference.remove_prefix("file://"sv.size());
  }
  for (std::string spelling : {percent_decode(reference), std::string(reference)}) {
    std::ranges::replace(spelling, '\\', '/');
    fs::path path = folder_of(model.path) / std::u8string(spelling.begin(), spelling.end());
    std::error_code error;
    if (spelling.find('\0') == std::string::npos &&
        (model.companions ? find_companion(model, path).has_value()
                          : fs::is_regular_file(path, error))) {
      return path;
    }
  }
  return std::nullopt;
}

bool may_read(const ModelFile& model, const fs::path& path) {
  return model.companions != nullptr || model.allow_outside_files ||
         is_inside(path, folder_of(model.path));
}

std::vector<std::byte> read_whole(const ModelFile& model, const fs::path& path,
                                  std::string_view reference) {
  if (const auto bytes = model.companions ? find_companion(model, path) : std::nullopt) {
    return {bytes->begin(), bytes->end()};
  }
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error && size > kMaxFileBytes) {
    throw Error(
        fmt::format("'{}' is larger than the limit of {} GiB", reference, kMaxFileBytes >> 30));
  }
  std::vector<std::byte> bytes(error ? 0 : size);
  std::ifstream stream(path, std::ios::binary);
  stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (error || !stream) {
    throw Error(fmt::format("'{}' cannot be read", reference));
  }
  return bytes;
}

std::string locate_image(const ModelFile& model, std::string_view reference) {
  const std::string name(file_name(reference));
  for (const std::string& candidate :
       {std::string(reference), name, "textures/" + name, "Textures/" + name}) {
    const std::optional<fs::path> path = find_file(model, candidate);
    if (path && may_read(model, *path)) {
      return candidate;
    }
  }
  return std::string(reference);
}

}  // namespace

std::string percent_decode(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t code = 0;
    const char* const next = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(next, next + 2, code, 16).ptr == next + 2) {
      decoded += static_cast<char>(code);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

std::vector<std::byte> load_resource(const ModelFile& model, std::string_view reference) {
  if (has_scheme(reference, "data:")) {
    return decode_data_uri(reference);
  }
  if (has_scheme(reference, "http://") || has_scheme(reference, "https://")) {
    throw Error(fmt::format("'{}' is a web address, and only files are read", reference));
  }
  const std::optional<fs::path> path = find_file(model, reference);
  if (!path) {
    // A companion is known by its whole path.
    const fs::path folder = model.companions ? model.path.parent_path() : fs::path();
    throw Error(
        fmt::format("'{}{}{}' is missing", to_utf8(folder), folder.empty() ? "" : "/", reference));
  }
  if (!may_read(model, *path)) {
    throw Error(fmt::format("'{}' is outside the model's folder; allow outside files to read it",
                            reference));
  }
  std::vector<std::byte> bytes = read_whole(model, *path, reference);
  if (model.on_file_read && !model.companions) {
    model.on_file_read(*path);
  }
  if (as_text(bytes).starts_with("version https://git-lfs")) {
    throw Error(
        fmt::format("'{}' is a Git LFS pointer, not the file; run 'git lfs pull'", reference));
  }
  return bytes;
}

RawImage load_image(const ModelFile& model, std::string_view reference) {
  const bool embedded = has_scheme(reference, "data:");
  RawImage image{.name = embedded ? "" : percent_decode(file_name(reference))};
  try {
    image.bytes = embedded ? decode_data_uri(reference)
                           : load_resource(model, locate_image(model, reference));
  } catch (const Error& error) {
    model.warn(fmt::format("a texture is left out: {}", error.what()));
  }
  image.mime_type = image_mime_type(image.bytes, image.name);
  return image;
}

std::string image_mime_type(std::span<const std::byte> bytes, std::string_view name) {
  struct Format {
    std::string_view mime_type, extension, magic;
    std::size_t magic_offset = 0;
  };
  static constexpr std::array<Format, 11> kFormats{{
      {"image/png", ".png", "\x89PNG"},
      {"image/jpeg", ".jpg", "\xff\xd8\xff"},
      {"image/jpeg", ".jpeg", ""},
      {"image/webp", ".webp", "WEBP", 8},
      {"image/avif", ".avif", "ftypavif", 4},
      {"image/ktx2", ".ktx2", "\xabKTX 20"},
      {"image/vnd-ms.dds", ".dds", "DDS "},
      {"image/gif", ".gif", "GIF8"},
      {"image/bmp", ".bmp", "BM"},
      {"image/tiff", ".tif", "II*\0"sv},
      {"image/x-tga", ".tga", ""},
  }};
  for (const Format& format : kFormats) {
    if (!format.magic.empty() && bytes.size() > format.magic_offset &&
        as_text(bytes).substr(format.magic_offset).starts_with(format.magic)) {
      return std::string(format.mime_type);
    }
  }
  for (const Format& format : kFormats) {
    if (ascii_lower(name).ends_with(format.extension)) {
      return std::string(format.mime_type);
    }
  }
  return {};
}

}  // namespace osteon
