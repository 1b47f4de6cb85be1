// Refuses the formats whose libraries this build leaves out.
#include <fmt/format.h>

#include "offline/import/gltf/compression/compression.hpp"
#include "offline/import/reader.hpp"

namespace osteon {
namespace {

[[noreturn, maybe_unused]] void refuse_without(std::string_view library, std::string_view option) {
  throw Error(
      fmt::format("reading it needs {}, which this build of osteon leaves out; export it as "
                  "plain glTF, or build with -DOSTEON_WITH_{}=ON",
                  library, option));
}

}  // namespace

#ifndef OSTEON_WITH_ASSIMP
RawCharacter read_with_assimp(const ModelFile& /*file*/, std::string_view /*format*/) {
  refuse_without("Assimp, for formats other than glTF, FBX and BVH", "ASSIMP");
}
#endif

#ifndef OSTEON_WITH_DRACO
gltf::DracoMesh gltf::decode_draco(Json /*extension*/, Document& /*document*/) {
  refuse_without("Draco", "DRACO");
}
#endif

#ifndef OSTEON_WITH_MESHOPTIMIZER
std::vector<std::byte> gltf::decode_meshopt(Json /*extension*/, Bytes /*compressed*/,
                                            Document& /*document*/) {
  refuse_without("meshoptimizer", "MESHOPTIMIZER");
}
#endif

}  // namespace osteon
