#include "offline/import/format.hpp"

#include "offline/import/text.hpp"
#include "runtime/format/format.hpp"

namespace osteon {
namespace {

constexpr std::size_t kHeaderBytes = 4096;

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view format_of_content(std::string_view text) {
  const std::string_view header = text.substr(0, kHeaderBytes);
  std::string_view rest = header;
  const std::string_view word = take_word(rest);
  if (header.starts_with("glTF") || (word.starts_with('{') && contains(text, "\"asset\""))) {
    return ".gltf";
  }
  if (header.starts_with("Kaydara FBX Binary") || header.starts_with("; FBX")) {
    return ".fbx";
  }
  if (word.starts_with('<') && contains(header, "<COLLADA")) {
    return ".dae";
  }
  if (word == "HIERARCHY") {
    return ".bvh";
  }
  return word == "xof" ? ".x" : "";
}

}  // namespace

std::string identify_format(const ModelFile& file) {
  const std::string_view text = without_byte_order_mark(as_text(file.bytes));
  if (text.find_first_not_of(kWhitespace) == std::string_view::npos) {
    throw Error("the file is empty");
  }
  if (text.starts_with("version https://git-lfs")) {
    throw Error("this is a Git LFS pointer, not the file; run 'git lfs pull'");
  }
  if (const std::string_view known = format_of_content(text); !known.empty()) {
    return std::string(known);
  }
  std::string extension = ascii_lower(to_utf8(file.path.extension()));
  const std::string_view magic(format::kMagic, sizeof format::kMagic);
  if (extension == ".osteon" || text.starts_with(magic)) {
    throw Error("this is a baked .osteon file; give the model that it was made from");
  }
  return extension == ".glb" || extension == ".vrm" ? ".gltf" : extension;
}

std::string utf16_to_utf8(std::string_view bytes) {
  const bool is_big_endian = bytes.starts_with("\xfe\xff");
  if (!is_big_endian && !bytes.starts_with("\xff\xfe")) {
    return {};
  }
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto high = static_cast<unsigned char>(bytes[is_big_endian ? i : i + 1]);
    const auto low = static_cast<unsigned char>(bytes[is_big_endian ? i + 1 : i]);
    units += static_cast<char16_t>((high << 8) | low);
  }
  try {
    // A path is the standard library's one converter that is not deprecated.
    return to_utf8(std::filesystem::path(units));
  } catch (const std::system_error&) {
    throw Error("its text is not valid UTF-16");
  }
}

}  // namespace osteon
