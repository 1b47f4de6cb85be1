#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <new>
#include <stdexcept>

#include "offline/import/gltf/compression/compression.hpp"

namespace osteon::gltf {
namespace {

constexpr std::string_view kCorrupt = "holds corrupt compressed data";
constexpr std::size_t kWorkingBytesPerElement = 64;

// Draco allocates whatever its header asks for, so read the vertex and face counts first.
void pay_for_connectivity(Json extension, draco::DecoderBuffer buffer, Document& document) {
  draco::DracoHeader header{};
  if (!buffer.Decode(&header.draco_string) || !buffer.Decode(&header.version_major) ||
      !buffer.Decode(&header.version_minor) || !buffer.Decode(&header.encoder_type) ||
      !buffer.Decode(&header.encoder_method) || !buffer.Decode(&header.flags) ||
      std::memcmp(header.draco_string, "DRACO", sizeof header.draco_string) != 0) {
    extension.fail(kCorrupt);
  }
  if (header.version_major != 2 || header.version_minor != 2) {
    extension.fail("is not in version 2.2 of Draco's format, which glTF requires");
  }
  buffer.set_bitstream_version(DRACO_BITSTREAM_VERSION(2, 2));
  draco::GeometryMetadata metadata;
  std::uint8_t traversal = 0;
  if (((header.flags & METADATA_FLAG_MASK) != 0 &&
       !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
      (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal))) {
    extension.fail(kCorrupt);
  }
  for (int i = 0; i < 2; ++i) {
    std::uint32_t count = 0;
    if (!draco::DecodeVarint(&count, &buffer)) {
      extension.fail(kCorrupt);
    }
    document.spend(count, kWorkingBytesPerElement);
  }
}

std::unique_ptr<draco::Mesh> decompress(Json extension, Document& document) {
  const Bytes bytes = document.view(extension.required("bufferView"));
  document.spend(bytes.size());
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  try {
    pay_for_connectivity(extension, buffer, document);
    auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!result.ok()) {
      extension.fail(kCorrupt);
    }
    return std::move(result).value();
  } catch (const std::bad_alloc&) {
    extension.fail("holds compressed data that is corrupt or too large for memory");
  } catch (const std::length_error&) {
    extension.fail(kCorrupt);
  }
}

ComponentType component_type(Json id, draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return ComponentType::kInt8;
    case draco::DT_UINT8:
      return ComponentType::kUint8;
    case draco::DT_INT16:
      return ComponentType::kInt16;
    case draco::DT_UINT16:
      return ComponentType::kUint16;
    case draco::DT_UINT32:
      return ComponentType::kUint32;
    case draco::DT_FLOAT32:
      return ComponentType::kFloat;
    default:
      id.fail("has a type of number that glTF does not allow");
  }
}

PackedElements unpack(Json id, const draco::Mesh& mesh, Document& document) {
  const draco::PointAttribute* const attribute = mesh.GetAttributeByUniqueId(id.integer());
  if (!attribute) {
    id.fail("is not in the compressed data");
  }
  PackedElements elements{.type = component_type(id, attribute->data_type()),
                          .components = static_cast<std::uint8_t>(attribute->num_components()),
                          .count = mesh.num_points()};
  const std::size_t size = elements.components * size_of(elements.type);
  if (size == 0 ||
      (!attribute->is_mapping_identity() && attribute->indices_map_size() < elements.count)) {
    id.fail(kCorrupt);
  }
  document.spend(elements.count, size);
  elements.bytes.resize(elements.count * size);
  for (std::uint32_t point = 0; point < elements.count; ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(draco::PointIndex(point));
    if (value.value() >= attribute->size()) {
      id.fail(kCorrupt);
    }
    std::memcpy(&elements.bytes[point * size], attribute->GetAddress(value), size);
  }
  return elements;
}

}  // namespace

DracoMesh decode_draco(Json extension, Document& document) {
  const std::unique_ptr<draco::Mesh> mesh = decompress(extension, document);
  DracoMesh result;
  result.indices.reserve(std::size_t{3} * mesh->num_faces());
  for (std::uint32_t face = 0; face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(draco::FaceIndex(face))) {
      result.indices.push_back(corner.value());
    }
  }
  const Json ids = extension.required("attributes");
  for (const std::string_view name : ids.keys()) {
    result.attributes[name] = unpack(ids.required(name), *mesh, document);
  }
  return result;
}

}  // namespace osteon::gltf
