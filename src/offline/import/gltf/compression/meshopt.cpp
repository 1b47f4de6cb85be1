#include <meshoptimizer.h>

#include "offline/import/gltf/compression/compression.hpp"

namespace osteon::gltf {
namespace {

using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);

// meshoptimizer checks the data, but only asserts on counts and strides.
Decoder pick_decoder(Json extension, std::size_t count, std::size_t stride) {
  const std::string_view mode = extension.required("mode").text();
  const bool is_index_size = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) {
    return meshopt_decodeVertexBuffer;
  }
  if (mode == "TRIANGLES" && is_index_size && count % 3 == 0) {
    return meshopt_decodeIndexBuffer;
  }
  if (mode == "INDICES" && is_index_size) {
    return meshopt_decodeIndexSequence;
  }
  extension.fail("has a mode that is unknown or does not suit its stride and count");
}

void undo_filter(Json extension, std::size_t stride, std::vector<std::byte>& bytes) {
  const std::string_view filter = extension["filter"].text("NONE");
  const std::size_t count = bytes.size() / stride;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
#if MESHOPTIMIZER_VERSION >= 1000
  } else if (filter == "COLOR" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterColor(bytes.data(), count, stride);
#endif
  } else if (filter != "NONE") {
    extension.fail(
        "has a filter that this build's meshoptimizer lacks, or that does not suit its stride");
  }
}

}  // namespace

std::vector<std::byte> decode_meshopt(Json extension, Bytes compressed, Document& document) {
  const std::size_t count = extension.required("count").integer();
  const std::size_t stride = extension.required("byteStride").integer();
  const Decoder decode = pick_decoder(extension, count, stride);
  document.spend(count, stride);
  std::vector<std::byte> bytes(count * stride);
  const auto* const source = reinterpret_cast<const unsigned char*>(compressed.data());
  if (const int error = decode(bytes.data(), count, stride, source, compressed.size());
      error != 0) {
    extension.fail(error == -1
                       ? "holds data that is corrupt, or too new for this build's meshoptimizer"
                       : "holds corrupt compressed data");
  }
  undo_filter(extension, stride, bytes);
  return bytes;
}

}  // namespace osteon::gltf
