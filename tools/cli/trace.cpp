#include "cli/trace.hpp"

#include <fmt/format.h>

#include <cmath>

#include "cli/json.hpp"
#include "common/text.hpp"
#include "osteon/error.hpp"

namespace osteon::cli {

void Trace::add(std::uint32_t step, const Event& event, float weight) {
  constexpr std::size_t kMaxEvents = 1'000'000;
  if (events_.size() == kMaxEvents) {
    throw Error("more than a million events fire; play for a shorter time");
  }
  events_.push_back({step, event, weight});
}

void Trace::add(const RootMotion& motion) {
  const Vec3 move = compose({.rotation = total().rotation}, motion).translation;
  translation_ = {translation_[0] + move.x, translation_[1] + move.y, translation_[2] + move.z};
  const auto [x, y, z, w] = rotation_;
  const Quat& q = motion.rotation;
  rotation_ = {w * q.x + x * q.w + y * q.z - z * q.y, w * q.y - x * q.z + y * q.w + z * q.x,
               w * q.z + x * q.y - y * q.x + z * q.w, w * q.w - x * q.x - y * q.y - z * q.z};
}

RootMotion Trace::total() const {
  const auto f = [](double value) { return static_cast<float>(value + 0.0); };  // Never -0.
  const auto [x, y, z, w] = rotation_;
  const double length = std::copysign(std::sqrt(x * x + y * y + z * z + w * w), w);
  return {{f(translation_[0]), f(translation_[1]), f(translation_[2])},
          {f(x / length), f(y / length), f(z / length), f(w / length)}};
}

std::string Trace::json() const {
  Json json = {{"events", Json::array()}};
  for (const auto& [step, event, weight] : events_) {
    json["events"].push_back({{"name", event.name},
                              {"step", step},
                              {"time", event.time_seconds},
                              {"payload", event.payload},
                              {"weight", weight}});
  }
  for (const auto& [step, layer, name] : states_) {
    json["states"].push_back({{"name", name}, {"step", step}, {"layer", layer}});
  }
  const auto [t, q] = total();
  json["root_motion"] = {{"translation", t}, {"rotation", {q.x, q.y, q.z, q.w}}};
  return to_text(json);
}

std::string Trace::text() const {
  std::string text;
  for (const auto& [step, layer, name] : states_) {
    text += fmt::format("Step {}: layer {} enters {}\n", step, layer, display_name(name));
  }
  for (const auto& [step, event, weight] : events_) {
    text += fmt::format("Step {}: {}{}{} at {:g} s, weight {:g}\n", step, display_name(event.name),
                        event.payload.empty() ? "" : " ", printable(event.payload),
                        event.time_seconds, weight);
  }
  const auto [t, q] = total();
  return text +
         fmt::format("Root motion: translation {:g} {:g} {:g}, rotation {:g} {:g} {:g} {:g}\n", t.x,
                     t.y, t.z, q.x, q.y, q.z, q.w);
}

}  // namespace osteon::cli
