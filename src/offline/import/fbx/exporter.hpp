#pragma once

#include "offline/import/fbx/syntax/container.hpp"

namespace osteon::fbx {

/// Blender gives some fields a meaning of its own.
inline bool is_from_blender(const Document& document) {
  const Node* header = document.root.find("FBXHeaderExtension");
  return document.root.text_of("Creator").starts_with("Blender") ||
         (header != nullptr && header->text_of("Creator").starts_with("Blender"));
}

}  // namespace osteon::fbx
