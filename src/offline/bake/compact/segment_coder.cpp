#include "offline/bake/compact/segment_coder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "offline/bake/compact/frame_search.hpp"
#include "runtime/format/compact_format.hpp"

namespace osteon::compact {
namespace {

class SegmentCoder {
 public:
  SegmentCoder(const Codebook& book, std::size_t segment, std::span<const float> shares,
               const Effort& effort)
      : book_(book),
        effort_(effort),
        curve_count_(book.tracks.curves.size()),
        reaches_(curve_count_),
        curvatures_(curve_count_),
        formats_(curve_count_),
        quantizers_(curve_count_) {
    const std::size_t first = segment * book.prediction.segment_frames();
    frames_.resize(std::min(book.prediction.segment_frames(), book.frames.stored_count() - first));
    for (std::size_t index = first; Frame & frame : frames_) {
      frame.posed = book.model.pose_frame(book.frames.knots[index], index);
      frame.limits = book.limits;
      for (std::size_t node = 0; !shares.empty() && node < frame.limits.size(); ++node) {
        frame.limits[node] *= shares[(index - first) * frame.limits.size() + node];
      }
      frame.solution = {std::vector<std::uint16_t>(curve_count_), std::vector<float>(curve_count_),
                        std::vector<JointError>(frame.limits.size())};
      for (std::size_t curve = 0; curve < curve_count_; ++curve) {
        const float residual =
            book.tracks.curves[curve].targets[index] - book.prediction.at(curve, index);
        frame.residuals.push_back(residual);
        reaches_[curve] = std::max(reaches_[curve], std::abs(residual));
        if (!book_.is_channel(curve)) {
          curvatures_[curve] += frame.posed.moves[book.model.owning_move(curve)].curvature;
        }
      }
      ++index;
    }
  }

  bool start(std::span<const ResidualFormat> earlier) {
    for (std::size_t curve = 0; curve < curve_count_; ++curve) {
      if (book_.is_channel(curve)) {
        if (!code_channel(curve)) {
          return false;
        }
      } else if (!earlier.empty()) {
        set_format(curve, earlier[curve]);
      } else {
        int width = 0;
        while (width < format::kMaxResidualBits &&
               std::ldexp(reaches_[curve], 1 - width) > book_.likely_steps[curve]) {
          ++width;
        }
        set_format(curve, format_for(curve, width));
      }
    }
    return true;
  }

  /// Widens the curves that are most to blame, until every frame holds its limits.
  bool hold_the_bound() {
    for (std::size_t index = 0, held = 0; held < frames_.size();) {
      Frame& frame = frames_[index];
      FrameSearch search(book_.model, quantizers_, frame, frame.solution, effort_.dead_ends);
      if (search.solve(0)) {
        ++held;
        index = (index + 1) % frames_.size();
      } else if (widen_above(search.failed_node())) {
        held = 0;
      } else {
        return false;
      }
    }
    return true;
  }

  /// Takes a bit from each curve in turn, where that hurts least first, if the limits still hold.
  void narrow() {
    std::vector<std::size_t> hopeful;
    for (std::size_t curve = 0; curve < curve_count_; ++curve) {
      if (!book_.is_channel(curve)) {
        hopeful.push_back(curve);
      }
    }
    while (!hopeful.empty()) {
      const auto least =
          std::ranges::min_element(hopeful, {}, [this](std::size_t own) { return guilt(own); });
      const int width = formats_[*least].width;
      if (width == 0 || !try_format(*least, format_for(*least, width - 1))) {
        hopeful.erase(least);
      }
    }
  }

  [[nodiscard]] CodedSegment result() const {
    CodedSegment coded{formats_, {}};
    for (const Frame& frame : frames_) {
      coded.codes.insert(coded.codes.end(), frame.solution.codes.begin(),
                         frame.solution.codes.end());
    }
    return coded;
  }

 private:
  bool code_channel(std::size_t curve) {
    int top_code = 0;
    for (Frame& frame : frames_) {
      const float steps = std::min(frame.residuals[curve] / book_.step(curve, 0), 65535.0F);
      frame.solution.codes[curve] = static_cast<std::uint16_t>(std::round(steps));
      top_code = std::max<int>(top_code, frame.solution.codes[curve]);
    }
    formats_[curve].width = static_cast<int>(std::bit_width(static_cast<unsigned>(top_code)));
    return formats_[curve].width <= format::kMaxResidualBits;
  }

  [[nodiscard]] ResidualFormat format_for(std::size_t curve, int width) const {
    return book_.format_for(curve, width, reaches_[curve]);
  }

  void set_format(std::size_t curve, ResidualFormat format) {
    formats_[curve] = format;
    const float step = book_.step(curve, format.level);
    const int top_code = (1 << format.width) - 1;
    quantizers_[curve] = {-0.5F * static_cast<float>(top_code) * step, step, 1 / step, top_code};
  }

  /// In proportion to the squared errors that a curve's rounding adds.
  [[nodiscard]] float guilt(std::size_t curve) const {
    const float step = formats_[curve].width == 0 ? 2 * reaches_[curve] : quantizers_[curve].step;
    return curvatures_[curve] * step * step;
  }

  bool widen_above(std::size_t node) {
    const std::span<const ErrorModel::Node> nodes = book_.model.nodes();
    std::optional<std::size_t> worst;
    for (; node != 0; node = nodes[node].parent) {
      for (std::size_t move = nodes[node].first_move; move < nodes[node].end_move; ++move) {
        const std::size_t curve = book_.model.curve_of(move);
        const auto [width, level] = formats_[curve];
        // At its shortest step, a curve gains only the range to make up for others.
        const bool gains = width < format::kMaxResidualBits && (level > 0 || width < 3);
        if (gains && (!worst || guilt(curve) > guilt(*worst))) {
          worst = curve;
        }
      }
    }
    if (worst) {
      set_format(*worst, format_for(*worst, formats_[*worst].width + 1));
    }
    return worst.has_value();
  }

  bool try_format(std::size_t curve, ResidualFormat format) {
    trials_.resize(frames_.size());
    const ResidualFormat before = formats_[curve];
    set_format(curve, format);
    const std::size_t scope = book_.model.nodes()[book_.model.owning_node(curve)].scope;
    // The frame that failed last is the likeliest to fail again.
    for (std::size_t done = 0; done < frames_.size(); ++done) {
      const std::size_t index = (hardest_ + done) % frames_.size();
      trials_[index] = frames_[index].solution;
      const auto solve = [&](std::size_t top) {
        return FrameSearch(book_.model, quantizers_, frames_[index], trials_[index],
                           effort_.dead_ends)
            .solve(top);
      };
      if (!solve(scope) && (!effort_.recodes_from_root || scope == 0 || !solve(0))) {
        hardest_ = index;
        set_format(curve, before);
        return false;
      }
    }
    for (std::size_t index = 0; index < frames_.size(); ++index) {
      std::swap(frames_[index].solution, trials_[index]);
    }
    return true;
  }

  const Codebook& book_;
  Effort effort_;
  std::size_t curve_count_;
  std::vector<Frame> frames_;
  std::vector<float> reaches_;  // Each curve's largest residual.
  std::vector<float> curvatures_;
  std::vector<ResidualFormat> formats_;
  std::vector<Quantizer> quantizers_;
  std::vector<Solution> trials_;
  std::size_t hardest_ = 0;
};

}  // namespace

std::optional<CodedSegment> code_segment(const Codebook& book, std::size_t segment,
                                         const CodedSegment& earlier, std::span<const float> shares,
                                         const Effort& effort) {
  SegmentCoder coder(book, segment, shares, effort);
  if (!coder.start(earlier.formats) || !coder.hold_the_bound()) {
    return std::nullopt;
  }
  for (int pass = 0; pass < effort.narrowing_passes; ++pass) {
    coder.narrow();
  }
  return coder.result();
}

}  // namespace osteon::compact
