#include "cli/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.hpp"
#include "osteon/error.hpp"
#include "osteon/vector_math.hpp"

namespace osteon::cli {
namespace {

Json to_json_motion(const RootMotion& motion) {
  const auto [t, q] = motion;
  return {{"translation", t}, {"rotation", {q.x, q.y, q.z, q.w}}};
}

Json to_json_cost(const MatchCost& cost) {
  return {{"path", cost.path},
          {"facing", cost.facing},
          {"hips", cost.hips},
          {"positions", cost.positions},
          {"velocities", cost.velocities}};
}

std::string describe(const MatchCost& cost) {
  return fmt::format(
      "{:.2f} (path {:.2f}, facing {:.2f}, hips {:.2f}, positions {:.2f}, velocities {:.2f})",
      cost.total(), cost.path, cost.facing, cost.hips, cost.positions, cost.velocities);
}

}  // namespace

Trace::Trace(const Asset& asset, const std::vector<std::string>& joints, bool explains)
    : character_(value_or_throw(Character::create(asset))), explains_(explains), coverage_(asset) {
  for (const std::string& name : joints) {
    const JointIndex joint = asset.skeleton().find_joint(name);
    if (joint == kNoJoint) {
      throw Error("no joint '" + name +
                  "', or several in different namespaces; 'osteon info' lists them");
    }
    if (std::ranges::count(joints_, std::pair(name, joint)) == 0) {
      joints_.emplace_back(name, joint);
    }
  }
}

void Trace::note(std::uint32_t step, const std::string& line) {
  constexpr std::size_t kMaxEntries = 1'000'000;
  if (entries_++ == kMaxEntries) {
    throw Error("more than a million events fire or lines follow; play for a shorter time");
  }
  text_ += fmt::format("Step {}: {}\n", step, line);
}

void Trace::add(std::uint32_t step, const AnimatorEvent& fired) {
  const Event& event = fired.event;
  constexpr std::array kVerbs = {"", " begins", " ends"};
  note(step,
       fmt::format("{}{}{}{} at {:g} s, weight {:g}{}", display_name(event.name),
                   event.payload.empty() ? "" : " ", printable(event.payload),
                   kVerbs[static_cast<std::size_t>(event.edge)], event.time_seconds, fired.weight,
                   explains_ ? fmt::format(", in {}{}", display_name(fired.clip),
                                           fired.leaving ? ", which is being left" : "")
                             : ""));
  Json& entry = json_["events"].emplace_back(Json{{"name", event.name},
                                                  {"step", step},
                                                  {"time", event.time_seconds},
                                                  {"payload", event.payload},
                                                  {"weight", fired.weight}});
  if (event.edge != Edge::kNone) {
    entry["edge"] = event.edge == Edge::kBegin ? "begin" : "end";
  }
  if (!fired.state.empty()) {
    entry.update({{"clip", fired.clip},
                  {"state", fired.state},
                  {"layer", fired.layer},
                  {"leaving", fired.leaving}});
  }
}

void Trace::add(std::uint32_t step, const StateChange& change) {
  std::string line = fmt::format("layer {} enters {}", change.layer, display_name(change.to));
  Json& entry = json_["states"].emplace_back(
      Json{{"name", change.to}, {"step", step}, {"layer", change.layer}});
  if (explains_ && change.cause == Cause::kTransition) {
    line += fmt::format(" from {}{}{}", display_name(change.from),
                        change.condition.empty() ? "" : ", because ", printable(change.condition));
    entry.update({{"from", change.from}, {"cause", change.condition}});
  }
  note(step, line);
}

void Trace::add(std::uint32_t step, std::span<const PlayingClip> clips) {
  if (!explains_) {
    return;
  }
  std::string line = clips.empty() ? "plays nothing" : "plays";
  Json& list = json_["playing"].emplace_back(Json::array());
  for (const PlayingClip& own : clips) {
    line += fmt::format("{} {} at {:.3f} s, weight {:.2f}", &own == clips.data() ? "" : ";",
                        display_name(own.clip), own.time_seconds, own.weight);
    list.push_back({{"clip", own.clip},
                    {"state", own.state},
                    {"layer", own.layer},
                    {"time", own.time_seconds},
                    {"weight", own.weight}});
  }
  note(step, line);
}

void Trace::add(std::uint32_t step, const MatchReport& report, std::span<const PlayingClip> clips,
                double step_seconds) {
  if (!explains_) {
    return;
  }
  coverage_.add(report, clips, step_seconds);
  if (!report.searched) {
    return;
  }
  note(step,
       fmt::format("{} {} at {:.3f} s, costing {}{}", report.jumped ? "jumps to" : "stays in",
                   display_name(report.clip), report.time_seconds, describe(report.cost),
                   report.jumped ? "; to stay costs " + describe(report.cost_of_staying) : ""));
  json_["searches"].push_back({{"step", step},
                               {"jumped", report.jumped},
                               {"clip", report.clip},
                               {"time", report.time_seconds},
                               {"cost", to_json_cost(report.cost)},
                               {"cost_of_staying", to_json_cost(report.cost_of_staying)}});
}

void Trace::follow(std::span<const PoseOp> ops) {
  if (joints_.empty()) {
    return;
  }
  throw_if_failed(character_.evaluate(ops));
  json_["path"].push_back(to_json_motion(total()));
  for (const auto& [name, joint] : joints_) {
    const Vec3 at = transform_point(placement(), character_.model_matrices()[joint].translation());
    note(steps_followed_,
         fmt::format("{} is at {:g} {:g} {:g}", display_name(name), at.x, at.y, at.z));
    json_["tracks"][name].push_back(at);
  }
  ++steps_followed_;
}

RootMotion Trace::total() const {
  const Transform place = placement();
  const Quat q = place.rotation.w < 0 ? -place.rotation : place.rotation;
  return {place.translation + Vec3{}, {q.x + 0.0F, q.y + 0.0F, q.z + 0.0F, q.w}};  // Never -0.
}

std::string Trace::json() const {
  Json json = json_;
  json["root_motion"] = to_json_motion(total());
  coverage_.add_to(json);
  return to_text(json);
}

std::string Trace::text() const {
  const auto [t, q] = total();
  return text_ + coverage_.text() +
         fmt::format("Root motion: translation {:g} {:g} {:g}, rotation {:g} {:g} {:g} {:g}\n", t.x,
                     t.y, t.z, q.x, q.y, q.z, q.w);
}

}  // namespace osteon::cli
