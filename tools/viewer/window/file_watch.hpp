#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <system_error>

namespace osteon::viewer {

/// Notices that files have changed, by their sizes and times.
class FileWatch {
 public:
  /// Call it before reading the file, so that a change during the read is noticed too.
  void add(const std::filesystem::path& path) {
    const Stamp now = stamp_of(path);
    files_.try_emplace(path, File{now, now});
  }

  /// Takes every file as it is now for unchanged.
  void restart() {
    for (auto& [path, file] : files_) {
      file.added = file.polled = stamp_of(path);
    }
  }

  /// True if a file differs from when it was added, and none differs from the last poll. An
  /// exporter that is still writing therefore gets to finish.
  bool poll() {
    bool changed = false;
    bool settled = true;
    for (auto& [path, file] : files_) {
      const Stamp now = stamp_of(path);
      changed = changed || now != file.added;
      settled = settled && now == file.polled;
      file.polled = now;
    }
    return changed && settled;
  }

 private:
  struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size;
    bool operator==(const Stamp&) const = default;
  };

  struct File {
    Stamp added;
    Stamp polled;
  };

  /// A missing file has a stamp of its own: the values that these calls give on failure.
  static Stamp stamp_of(const std::filesystem::path& path) {
    std::error_code missing;
    return {std::filesystem::last_write_time(path, missing),
            std::filesystem::file_size(path, missing)};
  }

  std::map<std::filesystem::path, File> files_;
};

}  // namespace osteon::viewer
