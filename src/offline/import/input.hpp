#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "osteon/import.hpp"

namespace osteon {

/// The content of an InputFile. Text in UTF-16, as Windows tools write it, becomes UTF-8.
class InputBytes {
 public:
  /// Throws an Error that names the file. Bytes in memory must outlive this.
  InputBytes(const InputFile& file, std::uintmax_t max_bytes);
  InputBytes(const InputBytes&) = delete;
  InputBytes& operator=(const InputBytes&) = delete;

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  Buffer from_disk_;
  std::string recoded_;
  std::span<const std::byte> bytes_;
};

}  // namespace osteon
