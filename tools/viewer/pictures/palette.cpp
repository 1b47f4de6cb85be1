#include "viewer/pictures/palette.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace osteon::viewer {
namespace {

constexpr std::size_t kAllColors = std::size_t{1} << 24U;

std::uint32_t bits_at(const Picture& picture, std::size_t pixel) {
  const std::uint8_t* rgb = &picture.rgba[4 * pixel];
  return rgb[0] | (rgb[1] << 8U) | (rgb[2] << 16U);
}

struct Shade {
  glm::vec3 color;
  float weight;
  std::uint32_t bits;
};

std::vector<Shade> shades_in(std::span<const Picture> pictures) {
  std::vector<std::uint32_t> counts(kAllColors);
  for (const Picture& picture : pictures) {
    for (std::size_t pixel = 0; pixel < picture.rgba.size() / 4; ++pixel) {
      ++counts[bits_at(picture, pixel)];
    }
  }
  std::vector<Shade> shades;
  for (std::uint32_t bits = 0; bits < kAllColors; ++bits) {
    if (counts[bits] > 0) {
      const glm::vec3 color(bits & 0xffU, (bits >> 8U) & 0xffU, bits >> 16U);
      shades.push_back({color, static_cast<float>(counts[bits]), bits});
    }
  }
  return shades;
}

struct Cluster {
  std::span<Shade> shades;
  glm::dvec3 mean{0};
  double error = 0;  ///< The squared error along `widest_axis`, if `mean` stood for them all.
  int widest_axis = 0;

  explicit Cluster(std::span<Shade> members) : shades(members) {
    double weight = 0;
    for (const Shade& shade : shades) {
      weight += shade.weight;
      mean += glm::dvec3(shade.color) * double{shade.weight};
    }
    mean /= weight;
    glm::dvec3 errors(0);
    for (const Shade& shade : shades) {
      const glm::dvec3 off = glm::dvec3(shade.color) - mean;
      errors += off * off * double{shade.weight};
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (errors[axis] > error) {
        error = errors[axis];
        widest_axis = axis;
      }
    }
  }
};

/// Splits the cluster with the most error at its mean, again and again.
std::vector<glm::vec3> cluster_means(std::span<Shade> shades, std::size_t most) {
  std::vector<Cluster> clusters{Cluster(shades)};
  while (clusters.size() < most) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    if (worst.error == 0) {
      break;
    }
    const std::span<Shade> all = worst.shades;
    const auto middle = std::partition(all.begin(), all.end(), [&](const Shade& shade) {
      return shade.color[worst.widest_axis] < worst.mean[worst.widest_axis];
    });
    worst = Cluster({all.begin(), middle});
    clusters.emplace_back(std::span(middle, all.end()));
  }
  std::vector<glm::vec3> means(clusters.size());
  std::ranges::transform(clusters, means.begin(),
                         [](const Cluster& cluster) { return glm::floor(cluster.mean + 0.5); });
  return means;
}

}  // namespace

Palette::Palette(std::span<const Picture> pictures, std::size_t most_colors)
    : nearest_(kAllColors) {
  std::vector<Shade> shades = shades_in(pictures);
  const std::vector<glm::vec3> means = cluster_means(shades, most_colors);
  for (const glm::vec<3, std::uint8_t> mean : means) {
    colors_.push_back({mean.r, mean.g, mean.b});
  }
  for (const Shade& shade : shades) {
    const auto nearest = std::ranges::min_element(means, {}, [&](const glm::vec3& mean) {
      return glm::dot(mean - shade.color, mean - shade.color);
    });
    nearest_[shade.bits] = static_cast<std::uint8_t>(nearest - means.begin());
  }
}

std::vector<std::uint8_t> Palette::indices_of(const Picture& picture) const {
  std::vector<std::uint8_t> indices(picture.rgba.size() / 4);
  for (std::size_t pixel = 0; pixel < indices.size(); ++pixel) {
    indices[pixel] = nearest_[bits_at(picture, pixel)];
  }
  return indices;
}

}  // namespace osteon::viewer
