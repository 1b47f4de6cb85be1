#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "cases/gpu.hpp"
#include "headless/backend.hpp"
#include "headless/gl_context.hpp"
#include "osteon/gl.hpp"

namespace osteon::bench {
namespace {

constexpr std::size_t kGlVertexBytes = 2 * sizeof(Vec3);  // A position and a normal.

constexpr const char* kGlCaptureMain = R"(
out vec3 position, normal;
void main() {
  OsteonVertex vertex = osteon_skin(gl_VertexID, gl_InstanceID);
  position = vertex.position;
  normal = vertex.normal;
})";

bool is_software_renderer() {
  const std::string_view name = reinterpret_cast<const char*>(OSTEON_GL(glGetString)(GL_RENDERER));
  constexpr std::array kMarks{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
  return std::ranges::any_of(
      kMarks, [&](const char* mark) { return name.find(mark) != std::string_view::npos; });
}

/// Queues a timestamp. A software driver stamps only its rasteriser's queue, and copies and shades
/// outside it, so there the stamp is taken at once.
GLuint queue_timestamp(bool software) {
  GLuint query = 0;
  OSTEON_GL(glGenQueries)(1, &query);
  OSTEON_GL(glQueryCounter)(query, GL_TIMESTAMP);
  if (software) {
    OSTEON_GL(glFinish)();
  }
  return query;
}

GLuint64 take_nanoseconds(GLuint query) {
  GLuint64 nanoseconds = 0;
  OSTEON_GL(glGetQueryObjectui64v)(query, GL_QUERY_RESULT, &nanoseconds);
  OSTEON_GL(glDeleteQueries)(1, &query);
  return nanoseconds;
}

/// Makes `work` a GpuWork::run. The barrier keeps its writes before the second stamp.
template <class Work>
std::function<double()> timed_by_query(const Work& work) {
  return [work, software = is_software_renderer()] {
    const GLuint start = queue_timestamp(software);
    work();
    OSTEON_GL(glMemoryBarrier)(GL_ALL_BARRIER_BITS);
    const GLuint end = queue_timestamp(software);
    const GLuint64 nanoseconds = take_nanoseconds(end) - take_nanoseconds(start);
    if (const GLenum error = OSTEON_GL(glGetError)(); error != GL_NO_ERROR) {
      throw Error("a case ended with OpenGL error " + std::to_string(error));
    }
    return static_cast<double>(nanoseconds);
  };
}

GpuWork gl_copy(std::size_t size) {
  const GLuint from = headless::create_gl_buffer(size, std::vector<char>(size, 1).data());
  const GLuint to = headless::create_gl_buffer(size);
  return {2 * size, timed_by_query([=] {
            OSTEON_GL(glBindBuffer)(GL_COPY_READ_BUFFER, from);
            OSTEON_GL(glBindBuffer)(GL_COPY_WRITE_BUFFER, to);
            const auto copy = OSTEON_GL(glCopyBufferSubData);
            copy(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, static_cast<GLsizeiptr>(size));
          })};
}

template <class T>
std::shared_ptr<T> shared(Result<T> result) {
  return std::make_shared<T>(value_or_throw(std::move(result)));
}

/// Makes work that writes positions and normals to one buffer. It must outlive that work.
class GlWork {
 public:
  explicit GlWork(const GpuScene& scene)
      : scene_(scene),
        device_(value_or_throw(gl::Device::create(headless::gl_function))),
        output_(headless::create_gl_buffer(scene.vertices() * kGlVertexBytes)),
        mesh_bytes_(value_or_throw(gpu::pack_mesh(scene.mesh)).texels.bytes().size()) {}

  [[nodiscard]] GpuWork skinning(GlSkinning how, SkinMethod method) const {
    if (how == GlSkinning::kBakedClips) {
      return baked_clips();
    }
    return how == GlSkinning::kCompute ? compute(method) : vertex_shader(method);
  }

 private:
  [[nodiscard]] GpuWork compute(SkinMethod method) const {
    const auto mesh = shared(gl::SkinnedMesh::create(device_, scene_.mesh, gl::Stage::kCompute));
    const auto poses = uploaded_poses(method, gl::Stage::kCompute);
    const auto skinner = shared(gl::ComputeSkinner::create(device_, method));
    const std::size_t normal_stride = scene_.mesh.has_normals() ? kGlVertexBytes : 0;
    const gpu::Job job{.output = {{0, kGlVertexBytes}, {sizeof(Vec3), normal_stride}},
                       .instance_count = scene_.instances};
    const std::size_t written = normal_stride == 0 ? sizeof(Vec3) : kGlVertexBytes;
    return {traffic(written, pose_bytes(*poses)),
            timed_by_query([mesh, poses, skinner, job, output = output_] {
              throw_if_failed(skinner->skin(*mesh, *poses, job, output));
            })};
  }

  [[nodiscard]] GpuWork vertex_shader(SkinMethod method) const {
    const auto poses = uploaded_poses(method, gl::Stage::kVertex);
    return captured("", poses, pose_bytes(*poses));
  }

  /// Every character is halfway through a fade, which is the most work.
  [[nodiscard]] GpuWork baked_clips() const {
    const Clip chosen[] = {scene_.asset.clip(0), scene_.asset.clip(scene_.asset.clip_count() - 1)};
    const gpu::BakedClips clips =
        value_or_throw(gpu::BakedClips::create(scene_.asset, {.clips = chosen}));
    std::vector<gpu::ClipFade> fades;
    for (std::uint32_t instance = 0; instance < scene_.instances; ++instance) {
      const float phase = static_cast<float>(instance) / static_cast<float>(scene_.instances);
      fades.push_back(
          {0, 1, phase * chosen[0].duration_seconds(), phase * chosen[1].duration_seconds(), 0.5F});
    }
    const std::size_t size = std::span(fades).size_bytes();
    OSTEON_GL(glBindBuffer)(GL_ARRAY_BUFFER, headless::create_gl_buffer(size, fades.data()));
    OSTEON_GL(glVertexAttribIPointer)(0, 4, GL_UNSIGNED_INT, 0, nullptr);
    OSTEON_GL(glVertexAttribDivisor)(0, 1);
    OSTEON_GL(glEnableVertexAttribArray)(0);
    const std::string prelude =
        "layout(location = 0) in uvec4 fade;\n#define OSTEON_FETCH_FADE(instance) fade\n";
    return captured(prelude + gpu::baked_clips_glsl(),
                    shared(gl::BakedPoses::create(device_, clips)), size + clips.texels().size());
  }

  [[nodiscard]] std::size_t traffic(std::size_t vertex_bytes, std::size_t poses_size) const {
    return scene_.vertices() * vertex_bytes + mesh_bytes_ + poses_size;
  }

  static std::size_t pose_bytes(const gl::Poses& poses) {
    return value_or_throw(gpu::packed_size(poses.format(), poses.count()));
  }

  [[nodiscard]] std::shared_ptr<gl::Poses> uploaded_poses(SkinMethod method,
                                                          gl::Stage stage) const {
    auto poses =
        shared(gl::Poses::create(device_, scene_.pose_format(method), scene_.instances, stage));
    throw_if_failed(poses->upload(scene_.poses()));
    return poses;
  }

  /// Transform feedback keeps the driver from dropping a shader whose vertices are never drawn.
  void capture(GLuint program) const {
    const auto vertices = static_cast<GLsizei>(scene_.mesh.vertex_count());
    const auto instances = static_cast<GLsizei>(scene_.instances);
    OSTEON_GL(glUseProgram)(program);
    OSTEON_GL(glBindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, output_);
    OSTEON_GL(glBeginTransformFeedback)(GL_POINTS);
    OSTEON_GL(glDrawArraysInstanced)(GL_POINTS, 0, vertices, instances);
    OSTEON_GL(glEndTransformFeedback)();
  }

  template <class Poses>
  [[nodiscard]] GpuWork captured(const std::string& prelude, const std::shared_ptr<Poses>& poses,
                                 std::size_t poses_size) const {
    const std::string version = device_.glsl_version(gl::Stage::kVertex);
    const GLuint program =
        headless::link_gl_program(version + prelude + gpu::skinning_glsl() + kGlCaptureMain,
                                  version + "void main() {}", std::array{"position", "normal"});
    const auto mesh = shared(gl::SkinnedMesh::create(device_, scene_.mesh, gl::Stage::kVertex));
    const gl::VertexSkinner skinner = value_or_throw(gl::VertexSkinner::create(device_, program));
    return {traffic(kGlVertexBytes, poses_size),
            timed_by_query([this, mesh, poses, skinner, program] {
              throw_if_failed(skinner.bind(*mesh, *poses));
              capture(program);
            })};
  }

  const GpuScene& scene_;
  gl::Device device_;
  GLuint output_;
  std::size_t mesh_bytes_;
};

}  // namespace

void time_gl(const GpuScene& scene, GlSkinning how, SkinMethod method, Case& bench) {
  const headless::GlContext context(headless::kGl43);
  OSTEON_GL(glEnable)(GL_RASTERIZER_DISCARD);
  const GlWork make(scene);
  time_beside_copy(scene, {context.renderer(), is_software_renderer()}, make.skinning(how, method),
                   gl_copy(scene.copy_bytes), bench);
}

}  // namespace osteon::bench
