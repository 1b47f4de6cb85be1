#include "offline/bake/matching/match_index.hpp"

#include <algorithm>
#include <map>

namespace osteon::matching {
namespace {

using format::FeaturePairs;
using format::kFanOut;
using Point = std::array<float, format::kMaxFeatures>;

struct FeatureBox {
  Features least, most;

  void include(const FeatureBox& other) {
    std::ranges::transform(least, other.least, least.begin(), std::ranges::min);
    std::ranges::transform(most, other.most, most.begin(), std::ranges::max);
  }
};

class IndexWriter {
 public:
  explicit IndexWriter(const Library& library)
      : library_(library),
        pair_count_((library.scales.size() + 1) / 2),
        places_(library.frames.size()) {}

  void add_tree(std::uint32_t tags, std::vector<std::uint32_t> frames) {
    cluster(frames);
    const auto first_leaf = static_cast<std::uint32_t>(frames_.size() / kFanOut);
    std::vector<FeatureBox> boxes = add_leaves(frames);
    trees_.push_back({tags, first_leaf, static_cast<std::uint32_t>(boxes.size()),
                      static_cast<std::uint32_t>(boxes_.size() / (2 * pair_count_))});
    do {
      boxes = add_nodes(boxes);
    } while (boxes.size() > 1);
  }

  /// Returns a box around each.
  std::vector<FeatureBox> add_leaves(std::span<const std::uint32_t> frames) {
    std::vector<FeatureBox> boxes;
    for (std::size_t first = 0; first < frames.size(); first += kFanOut) {
      const std::size_t rows = leaves_.size();
      leaves_.resize(rows + pair_count_);
      boxes.push_back({features_of(frames[first]), features_of(frames[first])});
      for (std::size_t lane = 0; lane < kFanOut; ++lane) {
        const std::uint32_t frame = frames[std::min(first + lane, frames.size() - 1)];
        places_[frame] = static_cast<std::uint32_t>(frames_.size());
        frames_.push_back(frame);
        put_lane(features_of(frame), lane, 1, &leaves_[rows]);
        boxes.back().include({features_of(frame), features_of(frame)});
      }
    }
    return boxes;
  }

  Bytes finish() && {
    Blob<format::MatchDatabase> blob;
    format::MatchDatabase& database = blob.header;
    database.node = library_.node;
    database.metre = library_.metre;
    blob.put(database.scales, library_.scales);
    blob.put(database.takes, library_.takes);
    blob.put(database.trees, trees_);
    blob.put(database.boxes, boxes_, sizeof(FeaturePairs));
    blob.put(database.leaves, leaves_, sizeof(FeaturePairs));
    blob.put(database.frames, frames_);
    blob.put(database.places, places_);
    return std::move(blob).finish();
  }

 private:
  [[nodiscard]] const Features& features_of(std::uint32_t frame) const {
    return library_.frames[frame].features;
  }

  void put_lane(const Features& features, std::size_t lane, std::size_t stride,
                FeaturePairs* rows) const {
    for (std::size_t index = 0; index < 2 * pair_count_; ++index) {
      rows[index / 2 * stride].lanes[lane][index % 2] = features[index];
    }
  }

  std::vector<FeatureBox> add_nodes(std::span<const FeatureBox> children) {
    std::vector<FeatureBox> parents;
    for (std::size_t child = 0; child < children.size(); ++child) {
      if (child % kFanOut == 0) {
        boxes_.resize(boxes_.size() + 2 * pair_count_);
        parents.push_back(children[child]);
      }
      FeaturePairs* rows = &boxes_[boxes_.size() - 2 * pair_count_];
      put_lane(children[child].least, child % kFanOut, 2, rows);
      put_lane(children[child].most, child % kFanOut, 2, rows + 1);
      parents.back().include(children[child]);
    }
    return parents;
  }

  [[nodiscard]] Point mean_of(std::span<const std::uint32_t> frames) const {
    std::array<std::int64_t, format::kMaxFeatures> sums{};
    for (const std::uint32_t frame : frames) {
      std::ranges::transform(sums, features_of(frame), sums.begin(), std::plus());
    }
    Point mean;
    std::ranges::transform(sums, mean.begin(), [&](std::int64_t sum) {
      return static_cast<float>(sum) / static_cast<float>(frames.size());
    });
    return mean;
  }

  /// The feature over which `frames` spread most.
  [[nodiscard]] Point widest_axis(std::span<const std::uint32_t> frames) const {
    const Point mean = mean_of(frames);
    Point spreads{};
    for (const std::uint32_t frame : frames) {
      for (std::size_t index = 0; index < spreads.size(); ++index) {
        const float gap = static_cast<float>(features_of(frame)[index]) - mean[index];
        spreads[index] += gap * gap;
      }
    }
    Point axis{};
    axis[static_cast<std::size_t>(std::ranges::max_element(spreads) - spreads.begin())] = 1;
    return axis;
  }

  /// Orders `frames` so that like ones share a leaf, and like leaves a node. It splits them as
  /// two-means would, but only where a whole subtree ends, so that every node is full.
  void cluster(std::span<std::uint32_t> frames) const {
    std::size_t subtree = 1;
    while (subtree * kFanOut < frames.size()) {
      subtree *= kFanOut;
    }
    if (subtree == 1) {
      return;
    }
    Point axis = widest_axis(frames);
    std::size_t cut = 0;
    std::vector<std::pair<float, std::uint32_t>> along(frames.size());
    for (int round = 0; round < 5; ++round) {
      std::ranges::transform(frames, along.begin(), [&](std::uint32_t frame) {
        float place = 0;
        for (std::size_t index = 0; index < 2 * pair_count_; ++index) {
          place += axis[index] * static_cast<float>(features_of(frame)[index]);
        }
        return std::pair(place, frame);
      });
      std::ranges::sort(along);
      std::ranges::transform(along, frames.begin(), [](const auto& own) { return own.second; });
      cut = best_cut(along, subtree);
      std::ranges::transform(mean_of(frames.subspan(cut)), mean_of(frames.first(cut)), axis.begin(),
                             std::minus());
    }
    cluster(frames.first(cut));
    cluster(frames.subspan(cut));
  }

  /// The multiple of `step` that leaves the least variance on its two sides.
  static std::size_t best_cut(std::span<const std::pair<float, std::uint32_t>> along,
                              std::size_t step) {
    double total = 0;
    for (const auto& [place, frame] : along) {
      total += place;
    }
    std::pair<double, std::size_t> best(-1, step);
    double sum = 0;
    for (std::size_t cut = 1; cut < along.size(); ++cut) {
      sum += along[cut - 1].first;
      if (cut % step == 0) {
        const double gain = sum * sum / static_cast<double>(cut) +
                            (total - sum) * (total - sum) / static_cast<double>(along.size() - cut);
        best = std::max(best, {gain, cut});
      }
    }
    return best.second;
  }

  const Library& library_;
  std::size_t pair_count_;
  std::vector<format::MatchTree> trees_;
  std::vector<FeaturePairs> leaves_, boxes_;
  std::vector<std::uint32_t> frames_, places_;
};

}  // namespace

Bytes write_database(const Library& library) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_tags;
  std::vector<std::uint32_t> unsearched;
  for (std::uint32_t frame = 0; frame < library.frames.size(); ++frame) {
    const std::optional<std::uint32_t>& tags = library.frames[frame].tags;
    (tags ? by_tags[*tags] : unsearched).push_back(frame);
  }
  IndexWriter writer(library);
  for (auto& [tags, frames] : by_tags) {
    writer.add_tree(tags, std::move(frames));
  }
  writer.add_leaves(unsearched);
  return std::move(writer).finish();
}

}  // namespace osteon::matching
