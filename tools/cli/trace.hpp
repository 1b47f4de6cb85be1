// What `osteon play` collects and prints.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "osteon/playback.hpp"

namespace osteon::cli {

class Trace {
 public:
  /// Steps count from 0. Throws an Error past a million events.
  void add(std::uint32_t step, const Event& event, float weight = 1);
  void add(const RootMotion& motion);
  void add_state(std::uint32_t step, std::uint32_t layer, std::string_view name) {
    states_.push_back({step, layer, name});
  }

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string text() const;

 private:
  struct Entry {
    std::uint32_t step;
    Event event;
    float weight;
  };
  struct State {
    std::uint32_t step;
    std::uint32_t layer;
    std::string_view name;
  };
  [[nodiscard]] RootMotion total() const;

  std::vector<Entry> events_;
  std::vector<State> states_;
  // Doubles, because a long run adds small steps to a large total.
  std::array<double, 3> translation_{};
  std::array<double, 4> rotation_{0, 0, 0, 1};
};

}  // namespace osteon::cli
