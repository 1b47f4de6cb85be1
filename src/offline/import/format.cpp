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
  if (header.starts_with("INTERQUAKEMODEL")) {
    return ".iqm";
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
  // Assimp opens some of these, but without their bones and clips.
  constexpr std::string_view kScenes[] = {".blend", ".c4d", ".ma", ".max", ".mb"};
  if (text.starts_with("BLENDER") || std::ranges::count(kScenes, extension) > 0) {
    throw Error(
        "the bones and clips of an editor's own scene cannot be read; export it as glTF or FBX");
  }
  return extension == ".glb" || extension == ".vrm" ? ".gltf" : extension;
}

}  // namespace osteon
