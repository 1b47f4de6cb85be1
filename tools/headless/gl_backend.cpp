#include "headless/gl_backend.hpp"

#include <array>
#include <optional>
#include <string>

namespace osteon::headless {
namespace {

constexpr const char* kCaptureMain = R"(
out vec3 position, normal, previous_position;
out vec4 tangent;
void main() {
  OsteonVertex vertex = osteon_skin(gl_VertexID, gl_InstanceID);
  position = vertex.position;
  normal = vertex.normal;
  tangent = vertex.tangent;
  previous_position = osteon_previous_position(gl_VertexID, gl_InstanceID);
  gl_Position = vec4(position, 1.0);
})";

/// Calls `write` with a buffer for `count` vertices, and returns them.
template <class Write>
std::vector<SkinnedVertex> read_back(std::size_t count, const Write& write) {
  std::vector<SkinnedVertex> vertices(count);
  const std::span bytes = std::as_writable_bytes(std::span(vertices));
  const GLuint buffer = create_gl_buffer(bytes.size(), bytes.data());
  write(buffer);
  read_gl_buffer(buffer, bytes);
  OSTEON_GL(glDeleteBuffers)(1, &buffer);
  return vertices;
}

class GlBackend final : public Backend {
 public:
  GlBackend(gl::Stage stage, GlVersion version, GlContext::Debug debug)
      : context_(version, debug),
        device_(require(gl::Device::create(gl_function))),
        stage_(stage) {}

  std::vector<SkinnedVertex> skin(const Mesh& mesh, const gpu::PoseFormat& format,
                                  std::span<const gpu::InstancePose> instances) override {
    const auto count = static_cast<std::uint32_t>(instances.size());
    const gl::SkinnedMesh skinned = require(gl::SkinnedMesh::create(device_, mesh, stage_));
    gl::Poses poses = require(gl::Poses::create(device_, format, count, stage_));
    require(poses.upload(instances));
    if (stage_ == gl::Stage::kVertex) {
      require(require(gl::VertexSkinner::create(device_, capture_program())).bind(skinned, poses));
      return capture_vertices(capture_program(), mesh.vertex_count(), count);
    }
    return read_back(std::size_t{mesh.vertex_count()} * count, [&](GLuint buffer) {
      const gpu::Job job{.output = skinned_vertex_layout(mesh, format), .instance_count = count};
      require(compute_skinner(format.method).skin(skinned, poses, job, buffer));
      OSTEON_GL(glMemoryBarrier)(GL_BUFFER_UPDATE_BARRIER_BIT);
    });
  }

  std::vector<std::string> take_messages() override { return context_.take_messages(); }

 private:
  GLuint capture_program() {
    if (capture_program_ == 0) {
      capture_program_ = link_capture_program(device_, gpu::skinning_glsl());
    }
    return capture_program_;
  }

  const gl::ComputeSkinner& compute_skinner(SkinMethod method) {
    std::optional<gl::ComputeSkinner>& skinner = skinners_.at(static_cast<std::size_t>(method));
    if (!skinner) {
      Result<gl::ComputeSkinner> made = gl::ComputeSkinner::create(device_, method);
      if (!made.ok() && !device_.compile_log().empty()) {
        throw Error(made.status().message + (": " + std::string(device_.compile_log())));
      }
      skinner = require(std::move(made));
    }
    return *skinner;
  }

  GlContext context_;
  gl::Device device_;
  gl::Stage stage_;
  GLuint capture_program_ = 0;
  std::array<std::optional<gl::ComputeSkinner>, 2> skinners_;
};

}  // namespace

std::unique_ptr<Backend> make_gl_backend(gl::Stage stage, GlVersion version,
                                         GlContext::Debug debug) {
  return std::make_unique<GlBackend>(stage, version, debug);
}

GLuint link_capture_program(const gl::Device& device, std::string_view skinning) {
  const std::string version = device.glsl_version(gl::Stage::kVertex);
  constexpr std::array kOutputs{"position", "normal", "tangent", "previous_position"};
  return link_gl_program(version + std::string(skinning) + kCaptureMain, version + "void main() {}",
                         kOutputs);
}

std::vector<SkinnedVertex> capture_vertices(GLuint program, std::uint32_t vertex_count,
                                            std::uint32_t instance_count) {
  const std::size_t count = std::size_t{vertex_count} * instance_count;
  if (count == 0) {
    return {};
  }
  return read_back(count, [&](GLuint buffer) {
    OSTEON_GL(glUseProgram)(program);
    OSTEON_GL(glEnable)(GL_RASTERIZER_DISCARD);
    OSTEON_GL(glBindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    OSTEON_GL(glBeginTransformFeedback)(GL_POINTS);
    const auto draw = OSTEON_GL(glDrawArraysInstanced);
    draw(GL_POINTS, 0, static_cast<GLsizei>(vertex_count), static_cast<GLsizei>(instance_count));
    OSTEON_GL(glEndTransformFeedback)();
    OSTEON_GL(glDisable)(GL_RASTERIZER_DISCARD);
  });
}

}  // namespace osteon::headless
