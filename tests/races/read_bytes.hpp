#pragma once

#include <fstream>

#include "osteon/memory.hpp"

namespace osteon::test {

/// Empty if the file cannot be read.
inline Buffer read_bytes(const char* path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) {
    return {};
  }
  Buffer bytes = Buffer::create(static_cast<std::size_t>(file.tellg())).value();
  file.seekg(0).read(reinterpret_cast<char*>(bytes.bytes().data()),
                     static_cast<std::streamsize>(bytes.bytes().size()));
  return bytes;
}

}  // namespace osteon::test
