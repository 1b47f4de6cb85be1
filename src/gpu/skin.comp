#version 450
#extension GL_GOOGLE_include_directive : require
// The compute shader of both back ends. OpenGL replaces the first two lines and defines
// OSTEON_DUAL_QUATERNION. Vulkan specialises constant 0.

layout(local_size_x = 64) in;

layout(std430, binding = 0) readonly restrict buffer OsteonMesh { uvec4 mesh_texels[]; };
layout(std430, binding = 1) readonly restrict buffer OsteonPoses { vec4 pose_texels[]; };
layout(std430, binding = 2) writeonly restrict buffer OsteonOutput { float output_words[]; };

// The bytes of a gpu::DispatchConstants.
#ifdef VULKAN
layout(constant_id = 0) const bool kDualQuaternion = false;
#define OSTEON_DUAL_QUATERNION kDualQuaternion
layout(push_constant) uniform OsteonJob { uvec4 job[3]; };
#else
layout(location = 0) uniform uvec4 job[3];
#endif

#define OSTEON_FETCH_MESH(index) mesh_texels[index]
#define OSTEON_FETCH_POSES(index) pose_texels[index]
#include "osteon/skinning.glsl"

void store(uint at, vec3 value) {
  output_words[at] = value.x;
  output_words[at + 1u] = value.y;
  output_words[at + 2u] = value.z;
}

void main() {
  uint vertex = job[0].x + gl_GlobalInvocationID.x;
  uint vertex_count = job[0].y;
  if (vertex >= vertex_count) {
    return;
  }
  int instance = int(job[0].z + gl_WorkGroupID.y);
  uvec4 strides = job[2];
  uvec4 at = job[1] + ((job[0].w + gl_WorkGroupID.y) * vertex_count + vertex) * strides;

  OsteonVertex skinned = osteon_skin(int(vertex), instance);
  store(at.x, skinned.position);
  if (strides.y != 0u) {
    store(at.y, skinned.normal);
  }
  if (strides.z != 0u) {
    store(at.z, skinned.tangent.xyz);
    output_words[at.z + 3u] = skinned.tangent.w;
  }
  if (strides.w != 0u) {
    store(at.w, osteon_previous_position(int(vertex), instance));
  }
}
