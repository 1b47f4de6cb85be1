#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "compare/scene.hpp"
#include "compare/task.hpp"
#include "compare/vertices.hpp"

namespace osteon::bench {

/// What a task left behind for one character, in the asset's order. What it does not make is empty.
struct Outputs {
  std::vector<Mat3x4> model{};
  std::vector<Mat3x4> palette{};
  std::vector<GameVertex> vertices{};
};

/// One library's way to do a task, with the inputs that the task does not compute itself.
class Work {
 public:
  virtual ~Work() = default;

  virtual void run(int frames) = 0;
  virtual Outputs outputs(std::size_t character) = 0;
};

/// Loops over `Doer::frame`, so that no indirect call adds to the shortest times.
template <class Doer>
class Frames final : public Work {
 public:
  Frames(const auto& rig, const Task& task) : doer_(rig, task) {}

  void run(int frames) override {
    for (int frame = 0; frame < frames; ++frame) {
      doer_.frame();
    }
  }
  Outputs outputs(std::size_t character) override { return doer_.outputs(character); }

 private:
  Doer doer_;
};

/// A library with the scene loaded.
class Side {
 public:
  virtual ~Side() = default;

  [[nodiscard]] virtual std::unique_ptr<Work> start(const Task& task) const = 0;
  [[nodiscard]] virtual std::vector<Mat3x4> sampled_model(std::size_t clip,
                                                          float time_seconds) const = 0;
  [[nodiscard]] virtual std::size_t clip_bytes(std::size_t clip) const = 0;
};

std::unique_ptr<Side> make_osteon_side(const Scene& scene, Simd simd);
std::unique_ptr<Side> make_ozz_side(const Scene& scene);

}  // namespace osteon::bench
