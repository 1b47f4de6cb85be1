// The two encodings of an FBX file's nodes.
#pragma once

#include "offline/import/fbx/syntax/container.hpp"

namespace osteon::fbx {

inline constexpr std::string_view kBinaryMagic = "Kaydara FBX Binary";
/// Real files nest nodes 8 deep.
inline constexpr int kMaxNesting = 64;

Document parse_binary(std::string_view bytes);
Document parse_ascii(std::string_view text);
std::vector<double> decode_binary_array(const Value& array);
std::vector<double> decode_ascii_array(const Value& array);

/// Throws the Error for a file whose structure is broken.
[[noreturn]] void fail_damaged(std::string_view cause);

}  // namespace osteon::fbx
