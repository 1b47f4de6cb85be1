#include "offline/import/fbx/mesh/triangulate.hpp"

#include <algorithm>
#include <cstddef>
#include <queue>

#include "offline/raw/maths.hpp"

namespace osteon::fbx {
namespace {

constexpr std::int64_t kStepsPerPoint = 2048;

glm::dvec3 area_vector(std::span<const glm::dvec3> outline) {
  glm::dvec3 sum(0);
  for (std::size_t i = 2; i < outline.size(); ++i) {
    sum += glm::cross(outline[i - 1] - outline[0], outline[i] - outline[0]);
  }
  return sum;
}

bool is_strictly_convex(std::span<const glm::dvec3> outline, const glm::dvec3& normal) {
  glm::dvec3 from = outline.back();
  glm::dvec3 incoming = from - outline[outline.size() - 2];
  for (const glm::dvec3& to : outline) {
    if (glm::dot(glm::cross(incoming, to - from), normal) <= 0) {
      return false;
    }
    incoming = to - from;
    from = to;
  }
  return true;
}

/// Positive for a turn to the left.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

class EarClipper {
 public:
  EarClipper(std::span<const glm::dvec3> outline, const glm::dvec3& normal)
      : steps_left_(kStepsPerPoint * std::ssize(outline)) {
    // Looks down on the polygon from the side where its outline turns left.
    const glm::dvec3 up = unit_or(normal, {0, 0, 1});
    const glm::dvec3 x =
        glm::cross(std::abs(up.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1), up);
    const glm::dvec3 y = glm::cross(up, x);
    const auto count = static_cast<std::uint32_t>(outline.size());
    points_.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      points_.push_back({.at = {glm::dot(outline[i], x), glm::dot(outline[i], y)},
                         .previous = (i + count - 1) % count,
                         .next = (i + 1) % count});
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      if (turn_at(i) <= 0) {
        dents_.push_back(i);
      }
    }
    std::ranges::sort(dents_, {}, [&](std::uint32_t i) { return points_[i].at.x; });
  }

  bool clip_all(std::uint32_t first, std::vector<std::uint32_t>& indices) {
    std::uint32_t survivor = 1;
    int fruitless_laps = -1;
    for (std::size_t left = points_.size(); left >= 3;) {
      if (queue_.empty()) {
        ++fruitless_laps;
        for (std::size_t i = 0; i < left; ++i, survivor = points_[survivor].next) {
          enqueue(survivor);
        }
      }
      const std::uint32_t tip = queue_.front();
      queue_.pop();
      Point& point = points_[tip];
      // A corner waits for its last place in the queue, which keeps the triangles small.
      if (--point.queued > 0) {
        continue;
      }
      // An outline that crosses itself or has no area can be without ears. After a fruitless lap
      // any corner that does not turn right will do, and after two any at all.
      if (left == 3 || --steps_left_ < 0 || fruitless_laps > 1 ||
          (fruitless_laps == 1 ? turn_at(tip) >= 0 : is_ear(tip))) {
        indices.insert(indices.end(), {first + point.previous, first + tip, first + point.next});
        points_[point.previous].next = point.next;
        points_[point.next].previous = point.previous;
        point.clipped = true;
        // Only the neighbours can have become ears.
        enqueue(point.previous);
        enqueue(point.next);
        survivor = point.next;
        fruitless_laps = -1;
        --left;
      }
    }
    return steps_left_ >= 0;
  }

 private:
  struct Point {
    glm::dvec2 at;
    std::uint32_t previous;
    std::uint32_t next;
    std::uint32_t queued = 0;
    bool clipped = false;
  };

  void enqueue(std::uint32_t i) {
    ++points_[i].queued;
    queue_.push(i);
  }

  [[nodiscard]] double turn_at(std::uint32_t i) const {
    return turn(points_[points_[i].previous].at, points_[i].at, points_[points_[i].next].at);
  }

  bool is_ear(std::uint32_t tip) {
    if (turn_at(tip) <= 0) {
      return false;
    }
    const glm::dvec2 a = points_[points_[tip].previous].at;
    const glm::dvec2 b = points_[tip].at;
    const glm::dvec2 c = points_[points_[tip].next].at;
    const auto [low, high] = std::minmax({a.x, b.x, c.x});
    const auto x_of = [&](std::uint32_t i) { return points_[i].at.x; };
    for (auto dent = std::ranges::lower_bound(dents_, low, {}, x_of);
         dent != dents_.end() && x_of(*dent) <= high; ++dent) {
      --steps_left_;
      const glm::dvec2 p = points_[*dent].at;
      // The bridge to a hole visits its ends twice.
      if (!points_[*dent].clipped && p != a && p != b && p != c && turn(a, b, p) >= 0 &&
          turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && turn_at(*dent) <= 0) {
        return false;
      }
    }
    return true;
  }

  std::vector<Point> points_;
  std::vector<std::uint32_t> dents_;  ///< The corners that can lie in an ear, from left to right.
  std::queue<std::uint32_t> queue_;
  std::int64_t steps_left_;
};

}  // namespace

bool triangulate(std::span<const glm::dvec3> outline, std::uint32_t first,
                 std::vector<std::uint32_t>& indices) {
  if (outline.size() > 3) {
    const glm::dvec3 normal = area_vector(outline);
    if (!is_strictly_convex(outline, normal)) {
      return EarClipper(outline, normal).clip_all(first, indices);
    }
  }
  for (std::uint32_t i = 2; i < outline.size(); ++i) {
    indices.push_back(first);
    indices.push_back(first + i - 1);
    indices.push_back(first + i);
  }
  return true;
}

}  // namespace osteon::fbx
