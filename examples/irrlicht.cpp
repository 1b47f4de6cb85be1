// A character walks in a circle and waves, inside the Irrlicht engine. See docs/guide/engines.md.
//
//     example-irrlicht hero.osteon [FOLDER]
//
// With a folder, it saves four frames there, 0.6 s apart, and ends.

// Irrlicht 1.8's XML header is not valid C++20. This skips it, and declares what the rest needs.
#define __IRR_XML_H_INCLUDED__  // NOLINT(bugprone-reserved-*,readability-identifier-*)
namespace irr::io {
template <class Char, class Base>
class IIrrXMLReader;
}
#include <irrlicht/irrlicht.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "osteon/animator.hpp"
#include "osteon/osteon.hpp"
#include "osteon/vector_math.hpp"

namespace {

namespace core = irr::core;
namespace scene = irr::scene;
namespace video = irr::video;

constexpr float kCircleRadius = 1.2F;

void require(const osteon::Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.message);
  }
}

template <class T>
T require(osteon::Result<T> result) {
  require(result.status());
  return std::move(result).value();
}

struct Drop {
  void operator()(const irr::IReferenceCounted* object) const { object->drop(); }
};
template <class T>
using Owned = std::unique_ptr<T, Drop>;

core::vector3df to_irrlicht(osteon::Vec3 v) { return {v.x, v.y, v.z}; }

video::ITexture* load_color_map(const osteon::Asset& asset, const osteon::Mesh& mesh,
                                irr::IrrlichtDevice& device) {
  if (mesh.material() == osteon::kNoMaterial) {
    return nullptr;
  }
  const std::uint32_t image = asset.material(mesh.material()).surface.base_color_texture.image;
  if (image == osteon::kNoImage) {
    return nullptr;
  }
  const std::span<const std::byte> bytes = asset.image(image).bytes;
  const Owned<irr::io::IReadFile> file(device.getFileSystem()->createMemoryReadFile(
      const_cast<std::byte*>(bytes.data()), static_cast<int>(bytes.size()), irr::io::path(image)));
  return device.getVideoDriver()->getTexture(file.get());
}

/// Fills in what never changes: texture coordinates, colours and triangles.
Owned<scene::IMeshBuffer> make_buffer(const osteon::Mesh& mesh) {
  Owned<scene::CDynamicMeshBuffer> buffer(
      new scene::CDynamicMeshBuffer(video::EVT_STANDARD, video::EIT_32BIT));
  const std::span<const osteon::Vec2> uvs = mesh.uvs(0);
  for (std::uint32_t i = 0; i < mesh.vertex_count(); ++i) {
    const osteon::Vec2 uv = uvs.empty() ? osteon::Vec2{} : uvs[i];
    buffer->getVertexBuffer().push_back({{}, {}, 0xffffffff, {uv.x, uv.y}});
  }
  // Irrlicht's front faces are clockwise.
  const std::span<const std::uint32_t> indices = mesh.indices();
  for (std::size_t i = indices.size(); i > 0; --i) {
    buffer->getIndexBuffer().push_back(indices[i - 1]);
  }
  buffer->setHardwareMappingHint(scene::EHM_STREAM, scene::EBT_VERTEX);
  buffer->setHardwareMappingHint(scene::EHM_STATIC, scene::EBT_INDEX);
  return buffer;
}

scene::IMeshSceneNode& add_character(const osteon::Asset& asset, irr::IrrlichtDevice& device) {
  const Owned<scene::SMesh> model(new scene::SMesh);
  for (std::uint32_t i = 0; i < asset.mesh_count(); ++i) {
    const Owned<scene::IMeshBuffer> buffer = make_buffer(asset.mesh(i));
    buffer->getMaterial().setTexture(0, load_color_map(asset, asset.mesh(i), device));
    model->addMeshBuffer(buffer.get());
  }
  // Irrlicht is left-handed. Below this node, osteon's coordinates hold unchanged.
  scene::ISceneNode* right_handed = device.getSceneManager()->addEmptySceneNode();
  right_handed->setScale({1, 1, -1});
  return *device.getSceneManager()->addMeshSceneNode(model.get(), right_handed);
}

/// Writes positions and normals straight into Irrlicht's vertices, and nothing else of them.
void skin_in_place(const osteon::Character& character, scene::IMesh& model) {
  for (std::uint32_t i = 0; i < model.getMeshBufferCount(); ++i) {
    scene::IMeshBuffer& buffer = *model.getMeshBuffer(i);
    const bool is_visible = character.is_visible(i);
    buffer.getMaterial().FrontfaceCulling = !is_visible;  // Back faces are culled already.
    if (!is_visible) {
      continue;
    }
    auto* vertices = static_cast<video::S3DVertex*>(buffer.getVertices());
    const std::size_t count = buffer.getVertexCount();
    require(character.skin(i, {.positions = {&vertices->Pos, count, sizeof *vertices},
                               .normals = {&vertices->Normal, count, sizeof *vertices}}));
    buffer.setDirty(scene::EBT_VERTEX);
  }
  const osteon::Box bounds = character.bounds();
  model.setBoundingBox({to_irrlicht(bounds.min), to_irrlicht(bounds.max)});
}

void place(const osteon::Transform& placement, scene::ISceneNode& node) {
  const osteon::Quat& q = placement.rotation;
  node.setPosition(to_irrlicht(placement.translation));
  node.setRotation(core::quaternion(q.x, q.y, q.z, q.w).getMatrix().getRotationDegrees());
}

void add_stage(scene::ISceneManager& world) {
  world.addCameraSceneNode(nullptr, {0, 1.8F, -4.5F}, {0, 0.7F, 0})->setFOV(0.6F);
  world.addLightSceneNode(nullptr, {-30, 30, -40}, {0.9F, 0.9F, 0.9F}, 60);
  world.setAmbientLight({0.4F, 0.4F, 0.4F});
  const Owned<scene::IMesh> floor(
      world.getGeometryCreator()->createCylinderMesh(1.7F, 0.05F, 64, 0xffb4bcc8));
  world.addMeshSceneNode(floor.get(), nullptr, -1, {0, -0.05F, 0})
      ->setMaterialFlag(video::EMF_LIGHTING, false);
}

void save(video::ITexture& picture, const std::string& path, video::IVideoDriver& driver) {
  const Owned<video::IImage> image(driver.createImage(&picture, {0, 0}, picture.getSize()));
  if (!driver.writeImageToFile(image.get(), path.c_str())) {
    throw std::runtime_error("cannot write " + path);
  }
}

void run_in_irrlicht(const char* path, const char* folder) {
  const osteon::Buffer file = require(osteon::Buffer::load(path));
  const osteon::Asset asset = require(osteon::Asset::open(file.bytes()));
  osteon::Character character = require(osteon::Character::create(asset));
  osteon::Animator animator =
      require(osteon::Animator::create(asset, {.pose_work = osteon::PoseWork::kOps}));
  require(animator.set("speed", 1.28F));
  osteon::Placement placement{.translation = {-kCircleRadius, 0, 0}};

  const Owned<irr::IrrlichtDevice> device(irr::createDevice(video::EDT_OPENGL, {640, 400}, 32));
  if (!device) {
    throw std::runtime_error("Irrlicht could not open an OpenGL window");
  }
  video::IVideoDriver& driver = *device->getVideoDriver();
  video::ITexture* picture =
      folder ? driver.addRenderTargetTexture(driver.getScreenSize(), "", video::ECF_A8R8G8B8)
             : nullptr;
  scene::IMeshSceneNode& node = add_character(asset, *device);
  add_stage(*device->getSceneManager());

  double seconds = 0;
  double next_wave = 2;
  device->getTimer()->setTime(0);
  for (int frame = 1; device->run() && (!folder || frame <= 4); ++frame) {
    const double now = folder ? 0.6 * frame : device->getTimer()->getTime() / 1000.0;
    const auto step = static_cast<float>(now - std::exchange(seconds, now));
    if (seconds >= next_wave) {
      require(animator.trigger("wave"));
      next_wave += 6;
    }

    require(animator.advance(step));
    require(character.evaluate(animator.ops()));
    skin_in_place(character, *node.getMesh());

    // Half of the turn before the stride and half after it keep the character on its circle.
    const float sine = animator.root_motion().translation.z / (2 * kCircleRadius);
    const float angle = std::asin(std::fmin(sine, 1.0F));
    const osteon::RootMotion turn{.rotation = osteon::from_axis_angle({0, 1, 0}, angle)};
    placement.move(compose(compose(turn, animator.root_motion()), turn));
    place(placement.seen_from({}), node);

    driver.beginScene();
    driver.setRenderTarget(picture, true, true, 0xffe6ebf0);
    device->getSceneManager()->drawAll();
    driver.endScene();
    if (picture) {
      save(*picture, std::string(folder) + "/" + std::to_string(frame) + ".ppm", driver);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const char* path = argc > 1 ? argv[1] : "hero.osteon";
  try {
    run_in_irrlicht(path, argc > 2 ? argv[2] : nullptr);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s: %s\n", path, error.what());
    return 1;
  }
}
