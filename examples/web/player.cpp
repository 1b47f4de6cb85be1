// Plays a character in a WebGL 2 canvas, skinned in the vertex shader. index.html drives it.
#include <GLES3/gl3.h>
#include <emscripten/bind.h>
#include <emscripten/html5.h>

#include <cstring>
#include <string>
#include <utility>

#include "osteon/animator.hpp"
#include "osteon/character.hpp"
#include "osteon/gl.hpp"

namespace {

namespace gl = osteon::gl;
namespace gpu = osteon::gpu;
using emscripten::val;

constexpr const char* kVertexShader = R"(
layout(location = 0) in vec2 mesh_uv;
uniform float aspect, yaw;
out vec2 uv;
out vec3 normal;
void main() {
  OsteonVertex vertex = osteon_skin(gl_VertexID, gl_InstanceID);
  mat3 turn = mat3(cos(yaw), 0, -sin(yaw), 0, 1, 0, sin(yaw), 0, cos(yaw));
  vec3 seen = turn * vertex.position - vec3(0, 0.95, 4);
  gl_Position = vec4(seen.xy * vec2(3.6 / aspect, 3.6), -seen.z - 2.0, -seen.z);
  normal = turn * vertex.normal;
  uv = mesh_uv;
})";

constexpr const char* kFragmentShader = R"(
precision highp float;
uniform sampler2D color_map;
in vec2 uv;
in vec3 normal;
out vec4 color;
void main() {
  float sun = max(dot(normalize(normal), normalize(vec3(-1, 2, 2))), 0.0);
  color = vec4(texture(color_map, uv).rgb * sqrt(0.35 + 0.8 * sun), 1);
})";

/// Throws a JavaScript Error.
void require(osteon::Status status) {
  if (!status.ok()) {
    val::global("Error").new_(val(status.message)).throw_();
  }
}

template <class T>
T require(osteon::Result<T> result) {
  require(result.status());
  return std::move(result).value();
}

// What a renderer already has.

gl::Device open_canvas(const char* selector) {
  EmscriptenWebGLContextAttributes attributes;
  emscripten_webgl_init_context_attributes(&attributes);
  attributes.majorVersion = 2;
  const auto context = emscripten_webgl_create_context(selector, &attributes);
  if (context <= 0) {
    require({osteon::Code::kUnsupported, "this browser has no WebGL 2"});
  }
  emscripten_webgl_make_context_current(context);
  glEnable(GL_DEPTH_TEST);
  return require(gl::Device::create(emscripten_webgl_get_proc_address));
}

void attach_shader(GLuint program, GLenum kind, const std::string& source) {
  const GLuint shader = glCreateShader(kind);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

GLuint link_program(const gl::Device& device) {
  const std::string version = device.glsl_version(gl::Stage::kVertex);
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, version + gpu::skinning_glsl() + kVertexShader);
  attach_shader(program, GL_FRAGMENT_SHADER, version + kFragmentShader);
  glLinkProgram(program);
  return program;
}

template <class T>
void bind_new_buffer(GLenum target, std::span<const T> values) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(values.size_bytes()), values.data(), GL_STATIC_DRAW);
}

// What osteon adds.

osteon::Buffer aligned_copy(const std::string& bytes) {
  osteon::Buffer copy = require(osteon::Buffer::create(bytes.size()));
  std::memcpy(copy.bytes().data(), bytes.data(), bytes.size());
  return copy;
}

gpu::PoseFormat pose_format(const osteon::Asset& asset) {
  return {.bone_count = static_cast<std::uint32_t>(asset.skin().joints.size()),
          .channel_count = asset.skeleton().channel_count()};
}

/// Draws the first mesh of an .osteon file, with a texture on unit 0 that the page fills.
class Player {
 public:
  explicit Player(const std::string& file) : file_(aligned_copy(file)) {
    bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh_.indices());
    bind_new_buffer(GL_ARRAY_BUFFER, mesh_.uvs(0));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glUseProgram(program_);
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
  }

  [[nodiscard]] val clip_names() const {
    val names = val::array();
    for (std::uint32_t clip = 0; clip < asset_.clip_count(); ++clip) {
      names.set(clip, std::string(asset_.clip(clip).name()));
    }
    return names;
  }

  /// The image file's bytes, for the browser to decode.
  [[nodiscard]] val color_map() const {
    const osteon::Surface surface = asset_.material(mesh_.material()).surface;
    const auto bytes = asset_.image(surface.base_color_texture.image).bytes;
    return val(emscripten::typed_memory_view(bytes.size(),
                                             reinterpret_cast<const std::uint8_t*>(bytes.data())));
  }

  void play(const std::string& clip, float fade_seconds) {
    require(animator_.play(clip, fade_seconds));
  }

  void draw(float step_seconds, int width, int height, float yaw_radians) {
    require(animator_.advance(step_seconds));
    require(character_.evaluate(animator_.ops()));
    const gpu::InstancePose pose{character_.palette(), character_.pose().channels()};
    require(poses_.upload({&pose, 1}));
    require(skinner_.bind(skinned_mesh_, poses_));

    glViewport(0, 0, width, height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniform1f(glGetUniformLocation(program_, "aspect"),
                static_cast<float>(width) / static_cast<float>(height));
    glUniform1f(glGetUniformLocation(program_, "yaw"), yaw_radians);
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh_.indices().size()), GL_UNSIGNED_INT,
                   nullptr);
  }

 private:
  osteon::Buffer file_;
  osteon::Asset asset_ = require(osteon::Asset::open(file_.bytes()));
  osteon::Mesh mesh_ = asset_.mesh(0);
  osteon::Character character_ = require(osteon::Character::create(asset_));
  osteon::Animator animator_ =
      require(osteon::Animator::create(asset_, {.pose_work = osteon::PoseWork::kOps}));

  gl::Device device_ = open_canvas("canvas");
  GLuint program_ = link_program(device_);
  gl::VertexSkinner skinner_ =
      require(gl::VertexSkinner::create(device_, program_, {.mesh = 1, .poses = 2}));
  gl::SkinnedMesh skinned_mesh_ =
      require(gl::SkinnedMesh::create(device_, mesh_, gl::Stage::kVertex));
  gl::Poses poses_ =
      require(gl::Poses::create(device_, pose_format(asset_), 1, gl::Stage::kVertex));
};

std::string instruction_set() { return to_string(osteon::best_simd()); }

}  // namespace

EMSCRIPTEN_BINDINGS(player) {
  emscripten::function("instructionSet", &instruction_set);
  emscripten::class_<Player>("Player")
      .constructor<std::string>()
      .function("clipNames", &Player::clip_names)
      .function("colorMap", &Player::color_map)
      .function("play", &Player::play)
      .function("draw", &Player::draw);
}
