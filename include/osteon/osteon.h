// The runtime and the animator for C99, and for any language that can call C. A game opens an
// asset, makes an animator to decide what a character plays and a pose to compute and skin it, and
// destroys each handle when it is done. An asset must live while anything made from it is used.
// Link to osteon::c. docs/guide/c.md walks through a whole character.
//
// These rules hold for every function:
// - A call that fails says why in its status, and changes nothing unless its comment says so.
// - A pointer must not be null unless it is marked optional. An array comes with its count, and
//   may be null if that is 0. A null pointer, a wrong size, an index past its count, an unknown
//   flag and a number out of range are errors.
// - It keeps no pointer that it is given, unless its comment says so. Only `_create` allocates.
// - Threads may share a handle while they all pass it as const. There is no global state.
// - Before the call, set a struct's `struct_size` to its `sizeof`, even if the call fills it in.
//   Later releases may append fields to such a struct, and still accept today's size. Other
//   structs never change.
// - Names are UTF-8, and a field that says yes or no is 1 or 0. Lengths are in the asset's unit.
// - A callback must return normally, and must not use a handle of the call that it serves.
#ifndef OSTEON_OSTEON_H
#define OSTEON_OSTEON_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C.

#include <stddef.h>
#include <stdint.h>

#ifndef OSTEON_SHARED
#define OSTEON_C_API
#elif !defined(_WIN32)
#define OSTEON_C_API __attribute__((visibility("default")))
#elif defined(OSTEON_EXPORTS)
#define OSTEON_C_API __declspec(dllexport)
#else
#define OSTEON_C_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Versions, errors and memory ---------------------------------------------------------------------

/// Goes up with each release that adds to this header. Nothing is ever changed or taken away.
enum { OSTEON_INTERFACE_VERSION = 1 };

/// The library's OSTEON_INTERFACE_VERSION. It serves any program written for that or a lower one.
OSTEON_C_API uint32_t osteon_interface_version(void);

/// The library's release, as "major.minor.patch". The text is static.
OSTEON_C_API const char* osteon_version(void);

/// The codes of a status. Later releases may add more.
enum {
  OSTEON_OK = 0,
  OSTEON_INVALID_ARGUMENT = 1,   ///< It is null, of the wrong size, out of range or not finite.
  OSTEON_BUFFER_TOO_SMALL = 2,   ///< An array is shorter than the contract asks.
  OSTEON_SKELETON_MISMATCH = 3,  ///< Two arguments were made for different skeletons.
  OSTEON_NOT_FOUND = 4,          ///< Nothing has that name.
  OSTEON_OUT_OF_MEMORY = 5,      ///< The allocator returned null.
  OSTEON_UNSUPPORTED = 6,        ///< This build or this handle cannot do it.
  OSTEON_NOT_AN_ASSET = 7,       ///< The bytes are not an .osteon file.
  OSTEON_NEWER_VERSION = 8,      ///< The file needs a later release of osteon.
  OSTEON_TRUNCATED = 9,          ///< The file is cut short.
  OSTEON_CORRUPT = 10            ///< The file or the saved state is damaged.
};

/// Success, or what went wrong.
typedef struct osteon_status {
  int32_t code;
  const char* message;  ///< Static and never null. Its wording may change between releases.
} osteon_status;

/// Where a handle gets its memory. The handle keeps a copy, so `context` must outlive it.
typedef struct osteon_allocator {
  /// Returns memory at a multiple of `alignment`, which is a power of two, or null on failure.
  void* (*allocate)(void* context, size_t size, size_t alignment);
  /// Takes a block back, with the size that it was asked for.
  void (*release)(void* context, void* memory, size_t size);
  void* context;
} osteon_allocator;

// Values ------------------------------------------------------------------------------------------

typedef struct osteon_vec2 {
  float x, y;
} osteon_vec2;

typedef struct osteon_vec3 {
  float x, y, z;
} osteon_vec3;

typedef struct osteon_vec4 {
  float x, y, z, w;
} osteon_vec4;

/// A rotation as a unit quaternion. {0, 0, 0, 1} is no rotation.
typedef struct osteon_quat {
  float x, y, z, w;
} osteon_quat;

/// Scales, then rotates, then translates.
typedef struct osteon_transform {
  osteon_vec3 translation;
  osteon_quat rotation;
  osteon_vec3 scale;
} osteon_transform;

/// An affine matrix, applied to column vectors. The `w` of the rows are its translation.
typedef struct osteon_mat3x4 {
  osteon_vec4 row0, row1, row2;
} osteon_mat3x4;

/// An axis-aligned box. It is empty when `min` exceeds `max` on any axis.
typedef struct osteon_box {
  osteon_vec3 min, max;
} osteon_box;

/// A text inside an asset, valid as long as that. It has no terminator: print it with "%.*s".
typedef struct osteon_text {
  const char* data;  ///< Never null.
  size_t size;
} osteon_text;

/// Room for `count` values, `stride_bytes` apart. The bytes between them are never touched.
typedef struct osteon_strided {
  void* first;
  size_t count;
  size_t stride_bytes;  ///< At least the size of a value.
} osteon_strided;

// Assets ------------------------------------------------------------------------------------------

/// A checked .osteon file. It must stay alive while anything made from it is used.
typedef struct osteon_asset osteon_asset;

enum {
  /// Copies nothing. The bytes must be aligned to 16, and stay unchanged while the asset lives.
  OSTEON_ASSET_IN_PLACE = 1
};

/// Copies and checks a file's bytes, at any alignment. No content can make a later call crash.
///
/// As in each `_create`, `allocator` is optional, and failure sets the new handle to null.
OSTEON_C_API osteon_status osteon_asset_create(const void* bytes, size_t size, uint32_t flags,
                                               const osteon_allocator* allocator,
                                               osteon_asset** asset);

/// Like each `_destroy`, it ignores null and reads no other handle, so any order is safe.
OSTEON_C_API void osteon_asset_destroy(osteon_asset* asset);

typedef struct osteon_asset_info {
  uint32_t struct_size;
  uint32_t joint_count, channel_count, bone_count, clip_count;
  uint32_t mesh_count, material_count, image_count;
  size_t animator_scratch_size;  ///< For `osteon_animator_options`.
} osteon_asset_info;

/// The counts, below which the indices of the other functions lie.
OSTEON_C_API osteon_status osteon_asset_get_info(const osteon_asset* asset,
                                                 osteon_asset_info* info);

/// The axes and the unit that an asset was baked in.
typedef struct osteon_space {
  uint32_t struct_size;
  osteon_vec3 up, forward;  ///< Unit vectors. Characters face forward.
  uint32_t is_left_handed;
  float units_per_metre;
} osteon_space;

OSTEON_C_API osteon_status osteon_asset_get_space(const osteon_asset* asset, osteon_space* space);

/// Each gives the first index of that name, or fails with OSTEON_NOT_FOUND. Joints and channels
/// also match without their namespace prefix.
OSTEON_C_API osteon_status osteon_asset_find_joint(const osteon_asset* asset, const char* name,
                                                   uint32_t* joint);
OSTEON_C_API osteon_status osteon_asset_find_channel(const osteon_asset* asset, const char* name,
                                                     uint32_t* channel);
OSTEON_C_API osteon_status osteon_asset_find_clip(const osteon_asset* asset, const char* name,
                                                  uint32_t* clip);

typedef struct osteon_joint_info {
  uint32_t struct_size;
  int32_t parent;         ///< A lower index, or -1 for a root.
  osteon_text name;       ///< Names may repeat or be empty.
  osteon_transform rest;  ///< Relative to the parent.
} osteon_joint_info;

/// A joint is a node of the hierarchy.
OSTEON_C_API osteon_status osteon_asset_get_joint(const osteon_asset* asset, uint32_t joint,
                                                  osteon_joint_info* info);

typedef struct osteon_channel_info {
  uint32_t struct_size;
  float rest;
  osteon_text name;
} osteon_channel_info;

/// A channel is a float that is animated beside the joints: a morph weight or a user's curve.
OSTEON_C_API osteon_status osteon_asset_get_channel(const osteon_asset* asset, uint32_t channel,
                                                    osteon_channel_info* info);

typedef struct osteon_bone_info {
  uint32_t struct_size;
  uint32_t joint;
  osteon_mat3x4 offset;  ///< The inverse bind matrix.
} osteon_bone_info;

/// A bone is an entry of the palette: its joint's model matrix times its offset.
OSTEON_C_API osteon_status osteon_asset_get_bone(const osteon_asset* asset, uint32_t bone,
                                                 osteon_bone_info* info);

typedef struct osteon_clip_info {
  uint32_t struct_size;
  float duration_seconds;  ///< 0 for a single pose.
  uint32_t event_count;
  uint32_t has_root_motion;
  osteon_text name;
} osteon_clip_info;

/// A clip is an animation of the whole skeleton.
OSTEON_C_API osteon_status osteon_asset_get_clip(const osteon_asset* asset, uint32_t clip,
                                                 osteon_clip_info* info);

/// A named moment of a clip.
typedef struct osteon_event_info {
  uint32_t struct_size;
  float time_seconds;  ///< In its clip.
  float weight;        ///< From an animator, its clip's share of the pose. Otherwise 1.
  uint32_t layer;      ///< From an animator, the layer that crossed it. Otherwise 0.
  osteon_text name, payload;
} osteon_event_info;

/// A clip's events are in order of time.
OSTEON_C_API osteon_status osteon_asset_get_event(const osteon_asset* asset, uint32_t clip,
                                                  uint32_t event, osteon_event_info* info);

// Meshes and materials ----------------------------------------------------------------------------

typedef struct osteon_mesh_info {
  uint32_t struct_size;
  int32_t material;  ///< -1 for none.
  uint32_t vertex_count, index_count;
  uint32_t has_normals, has_tangents;
  uint32_t uv_set_count, color_set_count, morph_target_count;
  uint32_t max_influences;  ///< The most bones that any one vertex has.
  osteon_text name;
} osteon_mesh_info;

/// A mesh is triangles with one material.
OSTEON_C_API osteon_status osteon_asset_get_mesh(const osteon_asset* asset, uint32_t mesh,
                                                 osteon_mesh_info* info);

/// The meshes of a group are one object at several levels of detail.
typedef struct osteon_mesh_detail {
  uint32_t struct_size;
  int32_t group;   ///< -1 for none.
  uint32_t level;  ///< 0 is the finest.
} osteon_mesh_detail;

OSTEON_C_API osteon_status osteon_asset_get_mesh_detail(const osteon_asset* asset, uint32_t mesh,
                                                        osteon_mesh_detail* detail);

/// What a mesh holds. All but the indices have a value a vertex, in the order that skinning writes.
enum {
  OSTEON_MESH_INDICES = 0,          ///< uint32_t, three a triangle, counter-clockwise from outside.
  OSTEON_MESH_SOURCE_VERTICES = 1,  ///< uint32_t: the vertex's index before baking reordered it.
  OSTEON_MESH_POSITIONS = 2,        ///< osteon_vec3, before morphing and skinning.
  OSTEON_MESH_NORMALS = 3,          ///< osteon_vec3.
  OSTEON_MESH_TANGENTS = 4,         ///< osteon_vec4. The bitangent is cross(normal, xyz) * w.
  OSTEON_MESH_UVS = 5,              ///< osteon_vec2 of one set, from the image's top left corner.
  OSTEON_MESH_COLORS = 6,           ///< osteon_vec4 of one set.
  OSTEON_MESH_MORPH_POSITIONS = 7,  ///< osteon_vec3: what one morph target adds at weight 1.
  OSTEON_MESH_MORPH_NORMALS = 8,    ///< osteon_vec3, likewise.
  OSTEON_MESH_MORPH_TANGENTS = 9    ///< osteon_vec3, likewise.
};

/// Copies an OSTEON_MESH_ attribute, which the mesh must have. `set` is the index of a UV set,
/// colour set or morph target, and otherwise 0.
OSTEON_C_API osteon_status osteon_asset_get_attribute(const osteon_asset* asset, uint32_t mesh,
                                                      uint32_t attribute, uint32_t set,
                                                      const osteon_strided* values);

/// One bone's share of a vertex.
typedef struct osteon_influence {
  uint32_t bone;
  float weight;
} osteon_influence;

/// Writes `per_vertex` influences for each vertex: its heaviest first, and then zeros. Its weights
/// sum to 1, even with fewer than the mesh's `max_influences`.
OSTEON_C_API osteon_status osteon_asset_get_influences(const osteon_asset* asset, uint32_t mesh,
                                                       uint32_t per_vertex,
                                                       osteon_influence* influences, size_t count);

typedef struct osteon_morph_target_info {
  uint32_t struct_size;
  uint32_t channel;  ///< The one that holds its weight.
  osteon_text name;
} osteon_morph_target_info;

/// A morph target moves a mesh's vertices before they are skinned.
OSTEON_C_API osteon_status osteon_asset_get_morph_target(const osteon_asset* asset, uint32_t mesh,
                                                         uint32_t target,
                                                         osteon_morph_target_info* info);

enum { OSTEON_WRAP_REPEAT = 0, OSTEON_WRAP_CLAMP = 1, OSTEON_WRAP_MIRROR = 2 };
enum { OSTEON_FILTER_LINEAR = 0, OSTEON_FILTER_NEAREST = 1 };
enum { OSTEON_ALPHA_OPAQUE = 0, OSTEON_ALPHA_MASK = 1, OSTEON_ALPHA_BLEND = 2 };

/// An image and how to look it up. Coordinates are scaled, rotated and offset in that order.
typedef struct osteon_texture {
  int32_t image;  ///< -1 for none.
  uint32_t uv_set;
  uint32_t wrap_u, wrap_v;  ///< OSTEON_WRAP_
  uint32_t filter;          ///< OSTEON_FILTER_
  osteon_vec2 offset, scale;
  float rotation_radians;
} osteon_texture;

typedef struct osteon_material_info {
  uint32_t struct_size;
  uint32_t alpha_mode;  ///< OSTEON_ALPHA_
  uint32_t double_sided;
  float alpha_cutoff;
  osteon_text name;
  osteon_vec4 base_color;
  osteon_vec3 emissive;
  float metallic, roughness, normal_scale, occlusion_strength;
  osteon_texture base_color_texture;
  osteon_texture metallic_roughness_texture;  ///< Roughness in green, metalness in blue.
  osteon_texture normal_texture, occlusion_texture, emissive_texture;
} osteon_material_info;

/// glTF's metallic-roughness model. Colours are linear, and factors multiply their textures.
OSTEON_C_API osteon_status osteon_asset_get_material(const osteon_asset* asset, uint32_t material,
                                                     osteon_material_info* info);

typedef struct osteon_image_info {
  uint32_t struct_size;
  osteon_text name, mime_type;
  const void* bytes;  ///< Inside the asset.
  size_t size;        ///< 0 if the file was missing at import.
} osteon_image_info;

/// An image file as the model held it, not decoded.
OSTEON_C_API osteon_status osteon_asset_get_image(const osteon_asset* asset, uint32_t image,
                                                  osteon_image_info* info);

// Poses -------------------------------------------------------------------------------------------

/// One posed character. Its matrices follow every change, so there is nothing to refresh.
typedef struct osteon_pose osteon_pose;

/// Starts at rest.
OSTEON_C_API osteon_status osteon_pose_create(const osteon_asset* asset,
                                              const osteon_allocator* allocator,
                                              osteon_pose** pose);
OSTEON_C_API void osteon_pose_destroy(osteon_pose* pose);

/// Sets every joint and channel from a clip of `asset`, which may be any asset with the pose's
/// bones. The time is clamped to the clip, and any time costs the same.
OSTEON_C_API osteon_status osteon_pose_sample(osteon_pose* pose, const osteon_asset* asset,
                                              uint32_t clip, float time_seconds);

/// Writes 1 if a mesh is to be drawn after the last sampling or evaluation, and else 0. Of a group,
/// only `detail_level`, up to 65,535, shows, or its last level if it has fewer.
OSTEON_C_API osteon_status osteon_pose_is_visible(const osteon_pose* pose, uint32_t mesh,
                                                  uint32_t detail_level, uint32_t* visible);

/// Adds a named mix of morph weights, such as a VRM avatar's "blink", to the channels.
OSTEON_C_API osteon_status osteon_pose_add_expression(osteon_pose* pose, const char* name,
                                                      float weight);

// Each of the next six copies `count` values, from the index `first` on. All must exist.

/// Transforms are relative to the parent joint. Those that are set must be finite, with rotations
/// of unit length.
OSTEON_C_API osteon_status osteon_pose_get_joints(const osteon_pose* pose, uint32_t first,
                                                  osteon_transform* transforms, size_t count);
OSTEON_C_API osteon_status osteon_pose_set_joints(osteon_pose* pose, uint32_t first,
                                                  const osteon_transform* transforms, size_t count);

/// Values that are set must be finite.
OSTEON_C_API osteon_status osteon_pose_get_channels(const osteon_pose* pose, uint32_t first,
                                                    float* values, size_t count);
OSTEON_C_API osteon_status osteon_pose_set_channels(osteon_pose* pose, uint32_t first,
                                                    const float* values, size_t count);

/// A joint-to-model matrix for each joint, to attach things to.
OSTEON_C_API osteon_status osteon_pose_get_model_matrices(const osteon_pose* pose, uint32_t first,
                                                          osteon_mat3x4* matrices, size_t count);

/// A matrix for each bone, for a shader that skins.
OSTEON_C_API osteon_status osteon_pose_get_palette(const osteon_pose* pose, uint32_t first,
                                                   osteon_mat3x4* matrices, size_t count);

// Skinning ----------------------------------------------------------------------------------------

/// How a vertex's bones are blended. Dual quaternions keep the volume of a twisted or bent joint.
/// OSTEON_METHOD_OF_MESH is whichever of the two the mesh's source has.
enum { OSTEON_METHOD_LINEAR = 0, OSTEON_METHOD_DUAL_QUATERNION = 1, OSTEON_METHOD_OF_MESH = 2 };

enum {
  /// Leaves normalising to a shader. Directions are then right under rotation and uniform scale.
  OSTEON_SKIN_FAST_NORMALS = 1,
  /// A hint to write past the cache, for output that the processor will not read again soon.
  OSTEON_SKIN_STREAMING = 2
};

/// Where skinning writes. The values must not overlap.
typedef struct osteon_skin_output {
  osteon_strided positions;  ///< osteon_vec3
  osteon_strided normals;    ///< osteon_vec3, or all zero to leave them out.
  osteon_strided tangents;   ///< osteon_vec4, or all zero to leave them out. They need normals.
  uint32_t flags;            ///< OSTEON_SKIN_
} osteon_skin_output;

/// Morphs and skins a mesh by an OSTEON_METHOD_, and writes its vertices in model space. The mesh
/// must have the attributes that are asked for. The pose lends working memory, so it is not const.
OSTEON_C_API osteon_status osteon_pose_skin(osteon_pose* pose, uint32_t mesh, uint32_t method,
                                            const osteon_skin_output* output);

/// A box around every vertex that `osteon_pose_skin` would write. It visits no vertex.
OSTEON_C_API osteon_status osteon_pose_get_bounds(osteon_pose* pose, uint32_t mesh, uint32_t method,
                                                  osteon_box* bounds);

// Animators ---------------------------------------------------------------------------------------

/// Decides what one character plays: clips, fades, layers, and the asset's graph if it has one.
typedef struct osteon_animator osteon_animator;

enum {
  OSTEON_LAYER_OVERRIDE = 0,
  OSTEON_LAYER_ADDITIVE = 1,    ///< Adds each clip's difference from its own first frame.
  OSTEON_LAYER_MODEL_SPACE = 2  ///< Overrides rotations in model space, so an aim does not sway.
};

/// A layer made in code. It has weight 1, and is silent until something plays on it.
/// With neither `mask_root` nor `mask`, it moves everything.
typedef struct osteon_layer {
  const char* mask_root;  ///< Optional: it moves the joint of this name and all below it.
  const float* mask;      ///< Or a factor from 0 to 1 for each joint, then perhaps each channel.
  size_t mask_count;
  uint32_t mode;  ///< OSTEON_LAYER_
} osteon_layer;

enum {
  /// It has no memory for poses and gives only states, events and root motion, for a server.
  OSTEON_ANIMATOR_NO_POSE = 1,
  /// The asset's own spring bones, such as a VRM file's, do not play.
  OSTEON_ANIMATOR_NO_SPRINGS = 2
};

typedef struct osteon_animator_options {
  uint32_t struct_size;
  uint32_t flags;           ///< OSTEON_ANIMATOR_
  uint32_t event_capacity;  ///< The most events of one step, up to 65,535. 0 means 16.
  /// Up to 255. They go above the graph's layers, or above layer 0 if there is no graph.
  const osteon_layer* layers;
  size_t layer_count;
  /// Up to 65,535 more assets of the same skeleton, whose clips can then be played too. They must
  /// stay alive while the animator is used.
  const osteon_asset* const* clip_libraries;
  size_t clip_library_count;
  /// Optional, and kept: the asset's `animator_scratch_size` bytes, aligned to 16, which animators
  /// that never run at the same time can share. Without it, a call uses 40 KiB of stack, or
  /// past about 70 joints each animator has its own.
  void* scratch;
  size_t scratch_size;
} osteon_animator_options;

/// Starts in the entry states of the asset's graph, or at rest. `options` is optional.
OSTEON_C_API osteon_status osteon_animator_create(const osteon_asset* asset,
                                                  const osteon_animator_options* options,
                                                  const osteon_allocator* allocator,
                                                  osteon_animator** animator);
OSTEON_C_API void osteon_animator_destroy(osteon_animator* animator);

enum {
  OSTEON_LOOP_DEFAULT = 0,  ///< A state loops as its graph says, and a clip repeats.
  OSTEON_LOOP_ONCE = 1,
  OSTEON_LOOP_REPEAT = 2,
  OSTEON_LOOP_PING_PONG = 3
};

enum {
  /// Samples only the new motion, and lets the jump to it die away over the fade.
  OSTEON_PLAY_INERTIAL = 1
};

typedef struct osteon_play_options {
  uint32_t struct_size;
  uint32_t flags;  ///< OSTEON_PLAY_
  uint32_t layer;
  uint32_t loop;  ///< OSTEON_LOOP_
  float fade_seconds;
  float speed;  ///< 0 means 1. Below zero, playing starts at the end.
} osteon_play_options;

/// Starts the layer's state of that name, or else the clip, fading from the pose on screen.
/// `options` is optional. Fails with OSTEON_NOT_FOUND.
OSTEON_C_API osteon_status osteon_animator_play(osteon_animator* animator, const char* name,
                                                const osteon_play_options* options);

/// The same for a clip of the animator's own asset, or of one of its clip libraries.
OSTEON_C_API osteon_status osteon_animator_play_clip(osteon_animator* animator,
                                                     const osteon_asset* asset, uint32_t clip,
                                                     const osteon_play_options* options);

/// Fades a layer out. Layer 0 fades to the rest pose.
OSTEON_C_API osteon_status osteon_animator_stop(osteon_animator* animator, uint32_t layer,
                                                float fade_seconds);

/// Moves what a layer plays to a time, with no events and no root motion.
OSTEON_C_API osteon_status osteon_animator_seek(osteon_animator* animator, uint32_t layer,
                                                float time_seconds);

/// Scales a layer's playback by any finite number. Fades keep their pace.
OSTEON_C_API osteon_status osteon_animator_set_layer_speed(osteon_animator* animator,
                                                           uint32_t layer, float speed);

/// The weight is from 0 to 1, or for an additive layer any finite number.
OSTEON_C_API osteon_status osteon_animator_set_layer_weight(osteon_animator* animator,
                                                            uint32_t layer, float weight);

/// A bool is 0 or 1. A trigger stays 1 until a transition takes it, or until it is set to 0.
OSTEON_C_API osteon_status osteon_animator_set_parameter(osteon_animator* animator,
                                                         uint32_t parameter, float value);

/// Takes a step that is not negative: transitions, time, events and root motion, but no pose.
OSTEON_C_API osteon_status osteon_animator_advance(osteon_animator* animator, float step_seconds);

/// Sets every joint and channel to what the animator shows. Skip it for a character out of sight.
OSTEON_C_API osteon_status osteon_pose_evaluate(osteon_pose* pose, const osteon_animator* animator);

/// As `osteon_pose_is_visible`, for an animator's pose that need not be evaluated, as in a crowd.
OSTEON_C_API osteon_status osteon_animator_is_visible(const osteon_animator* animator,
                                                      const osteon_asset* asset, uint32_t mesh,
                                                      uint32_t detail_level, uint32_t* visible);

typedef struct osteon_animator_info {
  uint32_t struct_size;
  uint32_t layer_count, parameter_count;
  uint32_t event_count;          ///< Of the last step.
  uint64_t dropped_event_count;  ///< How many more that step had than `event_capacity`.
  size_t state_size;             ///< For saving. It never changes.
} osteon_animator_info;

/// The counts, below which the indices of the other functions lie.
OSTEON_C_API osteon_status osteon_animator_get_info(const osteon_animator* animator,
                                                    osteon_animator_info* info);

/// Each gives the index of a name in the graph, which suits every animator of the same asset, or
/// fails with OSTEON_NOT_FOUND.
OSTEON_C_API osteon_status osteon_animator_find_layer(const osteon_animator* animator,
                                                      const char* name, uint32_t* layer);
OSTEON_C_API osteon_status osteon_animator_find_parameter(const osteon_animator* animator,
                                                          const char* name, uint32_t* parameter);

typedef struct osteon_layer_info {
  uint32_t struct_size;
  float time_seconds, duration_seconds;
  uint32_t fading;
  uint32_t finished;    ///< It plays once and has reached its end.
  osteon_text playing;  ///< The name of the state or clip. Empty if there is none.
} osteon_layer_info;

/// What a layer is playing, or fading to.
OSTEON_C_API osteon_status osteon_animator_get_layer(const osteon_animator* animator,
                                                     uint32_t layer, osteon_layer_info* info);

enum { OSTEON_PARAMETER_FLOAT = 0, OSTEON_PARAMETER_BOOL = 1, OSTEON_PARAMETER_TRIGGER = 2 };

typedef struct osteon_parameter_info {
  uint32_t struct_size;
  uint32_t type;  ///< OSTEON_PARAMETER_
  float value;
  osteon_text name;
} osteon_parameter_info;

/// A parameter of the graph, with its present value.
OSTEON_C_API osteon_status osteon_animator_get_parameter(const osteon_animator* animator,
                                                         uint32_t parameter,
                                                         osteon_parameter_info* info);

/// The last step's events go layer by layer, and each clip's in the order of crossing.
OSTEON_C_API osteon_status osteon_animator_get_event(const osteon_animator* animator,
                                                     uint32_t event, osteon_event_info* info);

/// A movement, in the character's own frame at its start.
typedef struct osteon_root_motion {
  osteon_vec3 translation;
  osteon_quat rotation;
} osteon_root_motion;

/// The last step's motion. Masked and additive layers add none.
OSTEON_C_API osteon_status osteon_animator_get_root_motion(const osteon_animator* animator,
                                                           osteon_root_motion* motion);

/// Moves a character on by a motion, which its scale stretches. Both must be finite, with
/// rotations of unit length.
OSTEON_C_API osteon_status osteon_root_motion_apply(const osteon_root_motion* motion,
                                                    osteon_transform* model_to_world);

/// Where a character stands in the world. The position is in doubles, because 2 km from the origin
/// floats lose a tenth of a slow walk's steps.
typedef struct osteon_placement {
  double x, y, z;
  osteon_quat rotation;
} osteon_placement;

/// Moves a character on by a motion. Both must be finite, with rotations of unit length.
OSTEON_C_API osteon_status osteon_placement_move(osteon_placement* placement,
                                                 const osteon_root_motion* motion);

/// Bends the root motion so that the character, which stands at `now`, is at `target` as `window`
/// of the layer's newest clip ends. Fails with OSTEON_NOT_FOUND if no such window has yet to end.
OSTEON_C_API osteon_status osteon_animator_warp(osteon_animator* animator, uint32_t layer,
                                                const char* window, const osteon_placement* now,
                                                const osteon_placement* target);

/// The clip plays on with its own root motion.
OSTEON_C_API osteon_status osteon_animator_cancel_warp(osteon_animator* animator);

/// Copies all that changes in an animator. `size` is exactly its `state_size`.
OSTEON_C_API osteon_status osteon_animator_save(const osteon_animator* animator, void* state,
                                                size_t size);

/// Takes the state of an animator that the same release made from the same assets and options.
/// Fails with OSTEON_INVALID_ARGUMENT for another's, or with OSTEON_CORRUPT.
OSTEON_C_API osteon_status osteon_animator_restore(osteon_animator* animator, const void* state,
                                                   size_t size);

// Inverse kinematics and springs ------------------------------------------------------------------
//
// Each edits a freshly sampled or evaluated pose, by a weight that fades from the pose at 0 to the
// solution at 1. Points are in model space unless a comment says otherwise. Joints are listed from
// the top down, each below the one before, and a list has at most 64 entries.

/// An arm or a leg. Other joints, such as twist joints, may lie between the three.
typedef struct osteon_limb {
  uint32_t upper, middle, end;
  /// The axis, in `upper`'s space, about which `middle` bends by the right-hand rule. If zero, the
  /// limb bends as the pose has it bent or, when that is nearly straight, as the rest pose does.
  osteon_vec3 hinge_axis;
} osteon_limb;

/// Where a solver left the end joint.
typedef struct osteon_ik_reach {
  float distance;    ///< From the target.
  uint32_t reached;  ///< Within a ten-thousandth of the bones' total length.
} osteon_ik_reach;

enum {
  /// The knee or elbow points towards `pole`. Without this, it swings along with the limb.
  OSTEON_TWO_BONE_USE_POLE = 1,
  /// The hand or foot keeps facing as it did in model space.
  OSTEON_TWO_BONE_KEEP_END_ROTATION = 2
};

typedef struct osteon_two_bone_ik {
  uint32_t struct_size;
  uint32_t flags;  ///< OSTEON_TWO_BONE_
  osteon_limb limb;
  osteon_vec3 target, pole;
  float softness;  ///< The last part of the reach, from 0 to 1, in which it lags and does not snap.
} osteon_two_bone_ik;

/// Puts the limb's end on the target, or points at one that is out of reach. `reach` is optional.
OSTEON_C_API osteon_status osteon_pose_solve_two_bone(osteon_pose* pose,
                                                      const osteon_two_bone_ik* ik, float weight,
                                                      osteon_ik_reach* reach);

typedef struct osteon_look_at_link {
  uint32_t joint;
  float share;        ///< How much of the turn that is still needed it takes, from 0 to 1.
  float max_radians;  ///< The most that it turns away from the pose, up to pi.
} osteon_look_at_link;

typedef struct osteon_look_at_ik {
  uint32_t struct_size;
  osteon_vec3 target;
  osteon_vec3 forward, eye;  ///< The line of sight and where it starts, in the last joint's space.
  osteon_vec3 up;            ///< Joints turn about this axis and then nod, so the head stays level.
  const osteon_look_at_link* links;  ///< Such as chest, neck and head. The last one looks.
  size_t link_count;
} osteon_look_at_ik;

/// Turns the line of sight to the target. That fades out over the last 45 degrees to behind.
OSTEON_C_API osteon_status osteon_pose_solve_look_at(osteon_pose* pose, const osteon_look_at_ik* ik,
                                                     float weight);

/// A joint that turns, and how far it may from its rest rotation.
typedef struct osteon_chain_link {
  uint32_t joint;
  osteon_vec3 axis;                ///< In the joint's space. If zero, the joint has no limit.
  float swing_radians;             ///< How far the axis may tip. 0 makes a hinge.
  float min_radians, max_radians;  ///< The turn about the axis, within plus or minus pi.
} osteon_chain_link;

typedef struct osteon_chain_ik {
  uint32_t struct_size;
  uint32_t end;             ///< The joint that goes to the target, below the last link.
  uint32_t max_iterations;  ///< Up to 65,535. 0 means 32.
  osteon_vec3 target;
  const osteon_chain_link* links;
  size_t link_count;
} osteon_chain_ik;

/// Moves the end towards the target within the limits, searching from the pose. `reach` is
/// optional.
OSTEON_C_API osteon_status osteon_pose_solve_chain(osteon_pose* pose, const osteon_chain_ik* ik,
                                                   float weight, osteon_ik_reach* reach);

/// A point on the ground, in world space.
typedef struct osteon_ground {
  osteon_vec3 position, normal;
} osteon_ground;

typedef struct osteon_leg {
  osteon_limb limb;
  float ankle_height;  ///< The height of the limb's end when the foot stands flat.
} osteon_leg;

/// The ground that a foot last followed. Start, and restart after a teleport, with zeros.
typedef struct osteon_foot_state {
  osteon_ground ground;
  uint32_t started;  ///< Any value but 0.
} osteon_foot_state;

/// Clips are taken to stand at height 0 along the asset's up.
typedef struct osteon_foot_placement {
  uint32_t struct_size;
  uint32_t pelvis;
  const osteon_leg* legs;
  size_t leg_count;
  /// Writes the ground under or over a world-space ankle and returns 1, or returns 0 to let the
  /// foot follow the clip.
  uint32_t (*find_ground)(void* context, uint32_t leg, const osteon_vec3* ankle,
                          osteon_ground* ground);
  void* context;
  osteon_transform model_to_world;
  float max_step;          ///< How far up or down a foot may go, such as 0.5 m.
  float max_tilt_radians;  ///< Up to pi / 2, such as 0.7.
  float max_speed;         ///< How fast a foot with state follows a change, such as 2.5 m/s.
  float step_seconds;      ///< Since the last call.
} osteon_foot_placement;

/// Keeps each foot as high over the ground as the clip has it over the plane, moves the pelvis with
/// the lowest foot, and tilts feet that are down. `states` has an entry a leg, or none for no
/// easing.
OSTEON_C_API osteon_status osteon_pose_place_feet(osteon_pose* pose,
                                                  const osteon_foot_placement* feet, float weight,
                                                  osteon_foot_state* states, size_t state_count);

/// One joint's or collider's motion; a copy saves it. Start, and restart after a teleport, with
/// zeros.
typedef struct osteon_spring_state {
  osteon_vec3 offset, animated, velocity;
  uint32_t started;
} osteon_spring_state;

enum {
  OSTEON_COLLIDER_SPHERE = 0,
  OSTEON_COLLIDER_CAPSULE = 1,
  OSTEON_COLLIDER_PLANE = 2,          ///< Springs stay on the side of its normal.
  OSTEON_COLLIDER_INSIDE_SPHERE = 3,  ///< These two keep springs in.
  OSTEON_COLLIDER_INSIDE_CAPSULE = 4
};

enum { OSTEON_MODEL_SPACE = 65535 };

/// A shape that rides on a joint. Its vectors are in that joint's space.
typedef struct osteon_collider {
  uint32_t shape;      ///< OSTEON_COLLIDER_
  uint32_t joint;      ///< With OSTEON_MODEL_SPACE, it stays with the model.
  float radius;        ///< In model units.
  osteon_vec3 offset;  ///< A sphere's centre, one end of a capsule, or a point of a plane.
  osteon_vec3 tail;    ///< A capsule's other end.
  osteon_vec3 normal;  ///< A plane's.
} osteon_collider;

typedef struct osteon_spring_chain {
  uint32_t struct_size;
  float step_seconds;      ///< Since the last call. More than a quarter counts as a quarter.
  const uint32_t* joints;  ///< At least two. Each but the last turns to carry the next.
  size_t joint_count;
  osteon_transform model_to_world;
  osteon_vec3 gravity, wind;  ///< In world space.
  float frequency_hz;         ///< How fast a bone swings, up to 1,000, such as 3. 0 hangs free.
  float damping;              ///< Up to 1,000: 0 swings on and on, and 1 does not overshoot.
  float drag;                 ///< The rate a second, up to 1,000, of taking the wind's velocity.
  float max_radians;          ///< The most that a bone strays from the pose, up to pi, such as 1.2.
  /// Up to 128, which each joint but the first stays out of.
  const osteon_collider* colliders;
  uint32_t collider_count;
  float radius;  ///< Of the ball around each joint that collides.
} osteon_spring_chain;

/// Swings a tail, hair or a cape. Call it once a frame, after IK. `states` has an entry a joint,
/// and then one a collider.
OSTEON_C_API osteon_status osteon_pose_update_springs(osteon_pose* pose,
                                                      const osteon_spring_chain* chain,
                                                      float weight, osteon_spring_state* states,
                                                      size_t state_count);

// Crowds ------------------------------------------------------------------------------------------

/// Poses and skins many instances of one asset in one call.
typedef struct osteon_crowd osteon_crowd;

/// Fewer joints, for a distant character.
typedef struct osteon_detail_level {
  /// These joints, which are not roots, and all below them stay at rest relative to their parents.
  const uint32_t* frozen_joints;
  size_t frozen_joint_count;
} osteon_detail_level;

/// A piece of a crowd's work.
typedef void (*osteon_task)(void* task_context, uint32_t index);

typedef struct osteon_crowd_options {
  uint32_t struct_size;
  uint32_t capacity;      ///< The most members of an update, up to 16,777,216.
  uint32_t method;        ///< The OSTEON_METHOD_ by which it skins meshes.
  uint32_t thread_count;  ///< How many tasks can run at once, up to 4,096. 0 means 1.
  /// Optional, and kept with its context. Calls `task(task_context, index)` once for each index
  /// below `count`, on any threads, and returns when all have. No task waits for another.
  void (*parallel_for)(void* context, uint32_t count, osteon_task task, void* task_context);
  void* context;
  const osteon_detail_level* detail_levels;  ///< Up to 7.
  size_t detail_level_count;
} osteon_crowd_options;

/// osteon starts no thread: without `parallel_for`, an update runs on the caller's.
OSTEON_C_API osteon_status osteon_crowd_create(const osteon_asset* asset,
                                               const osteon_crowd_options* options,
                                               const osteon_allocator* allocator,
                                               osteon_crowd** crowd);
OSTEON_C_API void osteon_crowd_destroy(osteon_crowd* crowd);

enum {
  OSTEON_MEMBER_CULLED = 1,  ///< It costs nothing and writes nothing.
  OSTEON_MEMBER_HOOKED = 2   ///< The output's `hook` is called for it, and all its joints move.
};

/// What one character does this frame.
typedef struct osteon_crowd_member {
  const osteon_animator* animator;  ///< Optional. Without one, it shows `clip` at `time_seconds`.
  uint32_t clip;
  float time_seconds;
  uint32_t flags;         ///< OSTEON_MEMBER_
  uint8_t detail_level;   ///< 0 moves every joint, and n uses `detail_levels[n - 1]`.
  uint8_t update_period;  ///< Above 1, it is updated once in that many calls.
} osteon_crowd_member;

/// One of the asset's meshes, skinned for every member into one buffer.
typedef struct osteon_crowd_mesh {
  uint32_t mesh;
  /// Member i starts at vertex `i * vertices_per_member`. 0 means the mesh's vertex count.
  uint32_t vertices_per_member;
  osteon_skin_output vertices;
} osteon_crowd_mesh;

/// Where an update writes, member after member. A member that is not due is left as it was.
typedef struct osteon_crowd_output {
  uint32_t struct_size;
  osteon_mat3x4* palettes;  ///< One for each bone of each member.
  size_t palette_count;
  osteon_mat3x4* model_matrices;  ///< None, or one for each joint of each member.
  size_t model_matrix_count;
  float* channels;  ///< None, or one for each channel of each member.
  size_t channel_count;
  const osteon_crowd_mesh* meshes;  ///< At most as many as the asset has.
  size_t mesh_count;
  /// Optional. Edits a hooked member, for IK, on any of the crowd's threads. The pose lasts only
  /// for the call, and can be read, set and solved. To sample, evaluate, skin or bound it fails
  /// with OSTEON_UNSUPPORTED, and to destroy it does nothing.
  void (*hook)(void* context, uint32_t member, osteon_pose* pose);
  void* context;
} osteon_crowd_output;

/// Updates the members that are due, with the same bits at any thread count. Advance their
/// animators first.
///
/// A member with a bad time or detail level, or that is hooked with no hook, is left as it was. The
/// others are then still updated, and the first such failure is returned.
OSTEON_C_API osteon_status osteon_crowd_update(osteon_crowd* crowd,
                                               const osteon_crowd_member* members,
                                               size_t member_count,
                                               const osteon_crowd_output* output);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, readability-identifier-naming)

#endif
