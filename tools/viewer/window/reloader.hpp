#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>

#include "viewer/window/file_watch.hpp"

namespace osteon::viewer {

/// Loads files on a thread of its own, and again whenever they change. It watches the last file
/// that loaded and any that have failed since, so mending a bad file is enough to see it.
template <class Loaded>
class Reloader {
 public:
  using Path = std::filesystem::path;
  /// Throws on failure. It adds the other files that it reads to the watch.
  using Load = std::function<Loaded(const Path&, FileWatch&)>;

  /// What has happened since the last look. With both, the error is the later one.
  struct News {
    std::optional<Loaded> loaded;
    std::string error;
    Path loading;  ///< The file that is being read now, if any.
  };

  explicit Reloader(Load load, std::chrono::milliseconds poll = std::chrono::milliseconds(200))
      : load_(std::move(load)), poll_(poll), thread_([this] { work(); }) {}

  /// Waits for a load that has begun.
  ~Reloader() {
    tell([this] { stopping_ = true; });
    thread_.join();
  }

  /// Replaces any request that has not begun.
  void open(const Path& path) {
    tell([&] { request_ = path; });
  }

  /// Sleeps until a load has ended, unless one has since the last look.
  void wait() {
    std::unique_lock lock(mutex_);
    told_.wait(lock, [this] { return news_.loaded || !news_.error.empty(); });
  }

  /// Never waits for a load.
  News take_news() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {.loaded = {}, .error = {}, .loading = news_.loading});
  }

 private:
  template <class Change>
  void tell(Change change) {
    const std::scoped_lock lock(mutex_);
    change();
    told_.notify_all();
  }

  void work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      told_.wait_for(lock, poll_, [this] { return stopping_ || request_; });
      if (stopping_) {
        return;
      }
      const std::optional<Path> request = std::exchange(request_, {});
      lock.unlock();
      if (const std::optional<Path> path = request ? request : changed_file()) {
        read(*path);
      }
    }
  }

  std::optional<Path> changed_file() {
    for (auto& [path, watch] : watches_) {
      if (watch.poll()) {
        return path;
      }
    }
    return {};
  }

  void read(const Path& path) {
    tell([&] { news_.loading = path; });
    // A failed load may not say what it read, so the files of earlier loads stay watched.
    FileWatch watch = watches_[path];
    watch.restart();
    watch.add(path);
    try {
      Loaded loaded = load_(path, watch);
      watches_.clear();
      tell([&] { news_ = {.loaded = std::move(loaded), .error = {}, .loading = {}}; });
    } catch (const std::exception& error) {
      tell([&] {
        news_.error = error.what();
        news_.loading.clear();
      });
    }
    watches_[path] = std::move(watch);
  }

  Load load_;
  std::chrono::milliseconds poll_;
  std::map<Path, FileWatch> watches_;  // The loading thread's own.

  std::mutex mutex_;
  std::condition_variable told_;
  std::optional<Path> request_;
  News news_;
  bool stopping_ = false;

  std::thread thread_;  // Last, so that it starts when the rest is ready.
};

}  // namespace osteon::viewer
