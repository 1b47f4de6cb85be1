#include "offline/import/assimp/lost_motion.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <string>

#include "offline/import/text.hpp"
#include "osteon/error.hpp"

namespace osteon::assimp {
namespace {

/// The little-endian number at `offset`, or as much of it as the file has.
std::uint64_t count_at(std::string_view content, std::uint64_t offset, std::size_t bytes = 4) {
  std::uint64_t count = 0;
  for (std::size_t byte = 0; byte < bytes && offset + byte < content.size(); ++byte) {
    count |= std::uint64_t{static_cast<unsigned char>(content[offset + byte])} << 8 * byte;
  }
  return count;
}

/// For the formats that store every vertex anew in each frame, of which Assimp reads the first.
std::uint64_t vertex_frames(std::string_view name, std::string_view content) {
  struct Header {
    std::string_view magic;
    std::size_t frame_count_offset;
  };
  // MD2, MD3, MDC, Quake's MDL, and those of 3D GameStudio.
  constexpr Header kHeaders[] = {{"IDP2", 40}, {"IDP3", 76}, {"IDPC", 76}, {"IDPO", 68},
                                 {"MDL2", 68}, {"MDL3", 68}, {"MDL4", 68}, {"MDL5", 68}};
  for (const Header& header : kHeaders) {
    if (content.starts_with(header.magic)) {
      return count_at(content, header.frame_count_offset);
    }
  }
  // With no bones, an MDL7 file's first group of meshes follows its header.
  if (content.starts_with("MDL7") && count_at(content, 8) == 0) {
    return count_at(content, 48 + 40);
  }
  return name.ends_with("_a.3d") ? count_at(content, 0, 2) : 0;
}

/// Whether `word` stands by itself somewhere, and not as a part of a name or in quotes.
bool has_keyword(std::string_view text, std::string_view word) {
  constexpr std::string_view kAround = " \t\r\n<>{}(/";
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || kAround.find(text[at - 1]) != std::string_view::npos) && end < text.size() &&
        kAround.find(text[end]) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

bool has_unread_rig(std::string_view name, std::string_view content) {
  if (content.starts_with("INTERQUAKEMODEL")) {
    return count_at(content, 68) + count_at(content, 84) > 0;  // Joints and clips.
  }
  struct Signs {
    std::string_view extensions, keywords;
  };
  constexpr Signs kSigns[] = {
      {".ogex", "BoneNode Skin Animation"},
      {".x3d .x3dv .wrl",
       "HAnimJoint PositionInterpolator OrientationInterpolator CoordinateInterpolator"},
      {".ase .ask", "*MESH_ANIMATION"},
      {".lws", "AddBone"},
      {".vta", "vertexanimation"},
  };
  for (auto [extensions, keywords] : kSigns) {
    bool applies = false;
    while (!extensions.empty()) {
      applies |= name.ends_with(take_word(extensions));
    }
    while (applies && !keywords.empty()) {
      if (has_keyword(content, take_word(keywords))) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

void refuse_lost_motion(std::string_view name, std::string_view content) {
  const std::string lower = ascii_lower(name);
  if (const std::uint64_t frames = vertex_frames(lower, content); frames > 1) {
    throw Error(fmt::format(
        "its {} frames of vertex animation cannot be read; export it as glTF, with morph targets",
        frames));
  }
  if (has_unread_rig(lower, content)) {
    throw Error("Assimp would leave out its bones or clips; export it as glTF or FBX");
  }
}

}  // namespace osteon::assimp
