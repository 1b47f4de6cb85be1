// Prints the middle of a character's first mesh, a quarter of a second into its walk.
#include <cstdio>
#include <osteon/osteon.hpp>
#include <vector>

namespace {

osteon::Buffer read(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) {
    return {};
  }
  std::fseek(file, 0, SEEK_END);
  const auto size = static_cast<std::size_t>(std::ftell(file));
  std::rewind(file);
  osteon::Buffer buffer = osteon::Buffer::create(size).value();
  const bool whole = std::fread(buffer.bytes().data(), 1, size, file) == size;
  std::fclose(file);
  return whole ? std::move(buffer) : osteon::Buffer();
}

}  // namespace

int main(int argc, char** argv) {
  const osteon::Buffer file = read(argc > 1 ? argv[1] : "assets/hero.osteon");
  const osteon::Result<osteon::Asset> opened = osteon::Asset::open(file.bytes());
  if (!opened.ok()) {
    std::fprintf(stderr, "%s\n", opened.status().message);
    return 1;
  }
  const osteon::Asset& asset = opened.value();
  osteon::Character hero = osteon::Character::create(asset).value();
  std::vector<osteon::Vec3> positions(asset.mesh(0).vertex_count());
  if (!hero.sample(asset.find_clip("walk").value(), 0.25F).ok() ||
      !hero.skin(0, {positions}).ok()) {
    return 1;
  }

  double sum[3] = {};
  for (const osteon::Vec3& position : positions) {
    sum[0] += position.x;
    sum[1] += position.y;
    sum[2] += position.z;
  }
  const auto count = static_cast<double>(positions.size());
  std::printf("%f %f %f\n", sum[0] / count, sum[1] / count, sum[2] / count);
}
