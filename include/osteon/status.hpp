// The runtime never throws. A function that can fail returns a Status, or a Result that holds a
// value or a Status. Taking the value of a failed Result aborts, so check `ok()` first. One rule
// covers an index past its count, kNoJoint included: it never aborts or touches memory out of
// range. A function that returns a Status or a Result fails, any other getter gives an empty or
// default value, and any other setter does nothing. A std::span that osteon hands out is not
// checked.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

namespace osteon {

/// Later releases may add codes at the end.
enum class Code : std::uint8_t {
  kOk,
  kInvalidArgument,   ///< A value is out of range or not finite.
  kBufferTooSmall,    ///< A span is shorter than the contract asks.
  kSkeletonMismatch,  ///< Two arguments were made for different skeletons.
  kNotFound,          ///< Nothing has that name.
  kOutOfMemory,       ///< The allocator returned null.
  kUnsupported,       ///< This build or this processor cannot do it.
  kNotAnAsset,        ///< The bytes are not an .osteon file.
  kNewerVersion,      ///< The file needs a later release of osteon.
  kTruncated,         ///< The file is cut short.
  kCorrupt,           ///< The file is damaged.
  kDeviceError,       ///< A graphics driver failed, or could not compile a shader.
  kDeviceLost,        ///< The graphics device or context was reset, and must be made again.
  kUnreadable,        ///< A file could not be opened or read.
};

/// Success, or what went wrong.
struct [[nodiscard]] Status {
  Code code = Code::kOk;
  const char* message = "";  ///< A string literal, in a user's words.

  [[nodiscard]] bool ok() const noexcept { return code == Code::kOk; }
};

/// A value, or the status that says why there is none.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) noexcept : value_(std::move(value)) {}
  Result(Status failure) noexcept : status_(failure) {}

  [[nodiscard]] bool ok() const noexcept { return value_.has_value(); }
  Status status() const noexcept { return status_; }

  /// The value. Aborts if there is none, so check `ok()` wherever failure is possible.
  [[nodiscard]] const T& value() const& noexcept { return checked(value_); }
  [[nodiscard]] T& value() & noexcept { return checked(value_); }
  [[nodiscard]] T value() && noexcept { return std::move(checked(value_)); }

 private:
  static auto& checked(auto& value) noexcept {
    if (!value.has_value()) {
      std::abort();
    }
    return *value;
  }

  std::optional<T> value_;
  Status status_;
};

}  // namespace osteon
