// Poses for osteon/skinning.glsl from baked clips. Put it just before that file; osteon_skin then
// plays each instance's ClipFade. It reads what osteon/baked_clips.hpp describes: by default, the
// clips from the texture `osteon_poses`, and the fade from the instanced vertex attribute
// `osteon_fade`. To change that, define any of these first:
//
//   OSTEON_FETCH_CLIPS(index)             The vec4 at an int index of BakedClips::texels().
//   OSTEON_FETCH_FADE(instance)           That instance's ClipFade as a uvec4.
//   OSTEON_FETCH_PREVIOUS_FADE(instance)  Its fade of a frame ago, for osteon_previous_position,
//                                         which otherwise gives the present position.

#ifndef OSTEON_BAKED_CLIPS_GLSL
#define OSTEON_BAKED_CLIPS_GLSL
#define OSTEON_CUSTOM_POSES

// These two are in skinning.glsl.
ivec2 osteon_texel(int index);
mat3x4 osteon_dual_quaternion_matrix(vec4 real, vec4 dual, mat3x4 axes);

#ifndef OSTEON_FETCH_CLIPS
uniform highp sampler2D osteon_poses;
#define OSTEON_FETCH_CLIPS(index) texelFetch(osteon_poses, osteon_texel(index), 0)
#endif

#ifndef OSTEON_FETCH_FADE
in uvec4 osteon_fade;
#define OSTEON_FETCH_FADE(instance) osteon_fade
#endif

#ifndef OSTEON_FETCH_PREVIOUS_FADE
#define OSTEON_FETCH_PREVIOUS_FADE(instance) OSTEON_FETCH_FADE(instance)
#endif

// Where the frames on either side of a time start, and how far it is from the first to the second.
struct OsteonFrames {
  int first;
  int second;
  float along;
};

struct OsteonPose {
  OsteonFrames from;
  OsteonFrames to;
  float weight;
  int bone_size;
  int channels;
};

// Unlike clamp(), it takes NaN to zero.
float osteon_up_to(float value, float limit) { return value > 0.0 ? min(value, limit) : 0.0; }

// A clip past the last one plays that last one, so that no fade reads outside the texels.
OsteonFrames osteon_frames(ivec4 sizes, uint clip, uint seconds) {
  // Its first frame, its last frame counted from that, its rate and its duration.
  vec4 entry = OSTEON_FETCH_CLIPS(min(1 + int(clip), sizes.x));
  float frame = osteon_up_to(uintBitsToFloat(seconds), entry.w) * entry.z;
  int last = int(entry.y);
  int whole = clamp(int(frame), 0, last);
  int first = 1 + sizes.x + (int(entry.x) + whole) * sizes.w;
  return OsteonFrames(first, whole < last ? first + sizes.w : first, frame - float(whole));
}

OsteonPose osteon_pose(int instance, bool previous) {
  // The number of clips, and the texels in a bone, in all bones and in a frame.
  ivec4 sizes = ivec4(OSTEON_FETCH_CLIPS(0));
  uvec4 fade = previous ? OSTEON_FETCH_PREVIOUS_FADE(instance) : OSTEON_FETCH_FADE(instance);
  return OsteonPose(osteon_frames(sizes, fade.x & 0xFFFFu, fade.y),
                    osteon_frames(sizes, fade.x >> 16, fade.z),
                    osteon_up_to(uintBitsToFloat(fade.w), 1.0), sizes.y, sizes.z);
}

vec4 osteon_between(OsteonFrames frames, int offset) {
  return mix(OSTEON_FETCH_CLIPS(frames.first + offset), OSTEON_FETCH_CLIPS(frames.second + offset),
             frames.along);
}

mat3x4 osteon_axes_between(OsteonFrames frames, int bone) {
  return mat3x4(osteon_between(frames, bone + 2), osteon_between(frames, bone + 3),
                osteon_between(frames, bone + 4));
}

// Mixes up to four frames as dual quaternions: mixing their matrices would shrink the bone.
mat3x4 osteon_bone_rows(OsteonPose pose, int index) {
  int bone = index * pose.bone_size;
  bool scaled = pose.bone_size == 5;
  vec4 real = osteon_between(pose.from, bone);
  vec4 dual = osteon_between(pose.from, bone + 1);
  mat3x4 axes = mat3x4(0.0);
  if (scaled) {
    axes = osteon_axes_between(pose.from, bone);
  }
  if (pose.weight > 0.0) {
    vec4 other = osteon_between(pose.to, bone);
    float kept = (1.0 - pose.weight) * inversesqrt(dot(real, real));
    float added = (dot(real, other) < 0.0 ? -pose.weight : pose.weight) *
                  inversesqrt(dot(other, other));
    real = real * kept + other * added;
    dual = dual * kept + osteon_between(pose.to, bone + 1) * added;
    if (scaled) {
      axes = axes * kept + osteon_axes_between(pose.to, bone) * added;
    }
  }
  if (!scaled) {
    // A rigid bone's axes are real * i, real * j and real * k, halved.
    vec4 h = real * 0.5;
    axes = mat3x4(h.w, h.z, -h.y, -h.x, -h.z, h.w, h.x, -h.y, h.y, -h.x, h.w, -h.z);
  }
  return osteon_dual_quaternion_matrix(real, dual, axes);
}

float osteon_channel(OsteonPose pose, int channel) {
  int offset = pose.channels + (channel >> 2);
  vec4 four = osteon_between(pose.from, offset);
  if (pose.weight > 0.0) {
    four = mix(four, osteon_between(pose.to, offset), pose.weight);
  }
  return four[channel & 3];
}

#endif
