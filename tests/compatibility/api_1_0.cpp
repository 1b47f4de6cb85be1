// Uses the whole C++ interface of release 1.0. Every later release must compile and link this file
// as it is: never edit it. It is not run, so its arguments need not make sense.
//
// Designated initialisers fix the names and the order of fields, and `is` fixes types.
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "osteon/animator.hpp"
#include "osteon/asset.hpp"
#include "osteon/attachment.hpp"
#include "osteon/bake.hpp"
#include "osteon/baked_clips.hpp"
#include "osteon/blend.hpp"
#include "osteon/character.hpp"
#include "osteon/clip.hpp"
#include "osteon/combine.hpp"
#include "osteon/crowd.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/edit.hpp"
#include "osteon/eigen.hpp"
#include "osteon/error.hpp"
#include "osteon/executor.hpp"
#include "osteon/export.hpp"
#include "osteon/file.hpp"
#include "osteon/gl.hpp"
#include "osteon/glm.hpp"
#include "osteon/gpu.hpp"
#include "osteon/graph.hpp"
#include "osteon/ik.hpp"
#include "osteon/import.hpp"
#include "osteon/locomotion.hpp"
#include "osteon/material.hpp"
#include "osteon/math.hpp"
#include "osteon/memory.hpp"
#include "osteon/mesh.hpp"
#include "osteon/openmp.hpp"
#include "osteon/osteon.hpp"
#include "osteon/playback.hpp"
#include "osteon/pose.hpp"
#include "osteon/pose_op.hpp"
#include "osteon/raw.hpp"
#include "osteon/raw_graph.hpp"
#include "osteon/retarget_map.hpp"
#include "osteon/rig_map.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/skinning.hpp"
#include "osteon/spring.hpp"
#include "osteon/status.hpp"
#include "osteon/version.hpp"
#include "osteon/vulkan.hpp"

// NOLINTBEGIN(misc-use-internal-linkage): nothing calls these, and all must reach the linker.
namespace release_one {

using namespace osteon;
using Bytes = std::span<const std::byte>;
using Floats = std::span<const float>;
using Matrices = std::span<const Mat3x4>;
using Text = std::string_view;
using U32 = std::uint32_t;

/// Compiles only if every value is a T.
template <class T, class... Values>
void is(const Values&... /*values*/) {
  static_assert((std::is_same_v<T, Values> && ...));
}

/// Whether these are the first enumerators, in order. Hosts may have stored their numbers.
template <auto... Values>
constexpr bool count_up() {
  int next = 0;
  return ((static_cast<int>(Values) == next++) && ...);
}

static_assert(OSTEON_VERSION_MAJOR == 1 && OSTEON_VERSION_MINOR >= 0);
static_assert(OSTEON_VERSION_PATCH >= 0);
static_assert(count_up<Code::kOk, Code::kInvalidArgument, Code::kBufferTooSmall,
                       Code::kSkeletonMismatch, Code::kNotFound, Code::kOutOfMemory,
                       Code::kUnsupported, Code::kNotAnAsset, Code::kNewerVersion, Code::kTruncated,
                       Code::kCorrupt, Code::kDeviceError, Code::kDeviceLost, Code::kUnreadable>());
static_assert(count_up<Simd::kBest, Simd::kScalar, Simd::kSse4, Simd::kAvx2, Simd::kAvx512,
                       Simd::kNeon, Simd::kWasm>());
static_assert(count_up<Inherit::kNormal, Inherit::kPerAxis, Inherit::kIgnoreParentScale>());
static_assert(count_up<Wrap::kRepeat, Wrap::kClamp, Wrap::kMirror>());
static_assert(count_up<Filter::kLinear, Filter::kNearest>());
static_assert(count_up<AlphaMode::kOpaque, AlphaMode::kMask, AlphaMode::kBlend>());
static_assert(count_up<NormalMode::kExact, NormalMode::kFast>());
static_assert(count_up<SkinMethod::kLinear, SkinMethod::kDualQuaternion>());
static_assert(count_up<Loop::kOnce, Loop::kRepeat, Loop::kPingPong>());
static_assert(count_up<Foot::kLeft, Foot::kRight>());
static_assert(count_up<ParameterType::kFloat, ParameterType::kBool, ParameterType::kTrigger>());
static_assert(count_up<Compare::kLess, Compare::kLessOrEqual, Compare::kEqual, Compare::kNotEqual,
                       Compare::kGreaterOrEqual, Compare::kGreater>());
static_assert(count_up<Sync::kMarkers, Sync::kPhase, Sync::kOff>());
static_assert(count_up<Fade::kCross, Fade::kInertial>());
static_assert(count_up<LayerMode::kOverride, LayerMode::kAdditive>());
static_assert(count_up<LayerSpace::kLocal, LayerSpace::kModel>());
static_assert(count_up<PoseWork::kPose, PoseWork::kOps, PoseWork::kNone>());
static_assert(count_up<Interpolation::kStep, Interpolation::kLinear, Interpolation::kCubic>());
static_assert(
    count_up<Axis::kX, Axis::kY, Axis::kZ, Axis::kNegativeX, Axis::kNegativeY, Axis::kNegativeZ>());
static_assert(count_up<Handedness::kRight, Handedness::kLeft>());
static_assert(count_up<Importer::kAuto, Importer::kAssimp>());
static_assert(count_up<BodyPart::kNone, BodyPart::kHips, BodyPart::kSpine, BodyPart::kNeck,
                       BodyPart::kHead, BodyPart::kShoulder, BodyPart::kUpperArm,
                       BodyPart::kForearm, BodyPart::kHand, BodyPart::kThumb, BodyPart::kIndex,
                       BodyPart::kMiddle, BodyPart::kRing, BodyPart::kLittle, BodyPart::kThigh,
                       BodyPart::kShin, BodyPart::kFoot, BodyPart::kToes>());
static_assert(count_up<BodySide::kCentre, BodySide::kLeft, BodySide::kRight>());
static_assert(count_up<gl::Stage::kVertex, gl::Stage::kCompute>());
static_assert(
    count_up<gl::Object::Kind::kBuffer, gl::Object::Kind::kTexture, gl::Object::Kind::kProgram>());

static_assert(kNoJoint == 0xffff && std::is_same_v<JointIndex, std::uint16_t>);
static_assert(kNoChannel == 0xffff && std::is_same_v<ChannelIndex, std::uint16_t>);
static_assert(kNoImage == 0xffffffff);
static_assert(kNoMaterial == 0xffffffff);
static_assert(kAllInfluences == 0xffffffff);
static_assert(kMaxPoseStack >= 8 && kMaxIkJoints >= 64 && CrowdOptions::kMaxDetailLevels >= 7);
static_assert(Buffer::kAlignment >= 64 && gpu::kTexelBytes == 16 && gl::Poses::kCopies >= 1);
// Hosts copy these to the GPU.
static_assert(sizeof(Vec2) == 8 && sizeof(Vec3) == 12 && sizeof(Vec4) == 16 && sizeof(Quat) == 16);
static_assert(sizeof(Transform) == 40 && sizeof(Mat3x4) == 48 && sizeof(DualQuaternionBone) == 80);
static_assert(sizeof(gpu::ClipFade) == 16 && sizeof(gpu::DispatchConstants) == 48);

void use_math() {
  const Vec2 two{.x = 1, .y = 2};
  const Vec3 three{.x = 1, .y = 2, .z = 3};
  const Vec4 four{.x = 1, .y = 2, .z = 3, .w = 4};
  const Quat turn{.x = 0, .y = 0, .z = 0, .w = 1};
  const Transform place{.translation = three, .rotation = turn, .scale = three};
  const Mat3x4 matrix{.rows = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  const Box box{.min = three, .max = matrix.translation()};
  is<bool>(two == Vec2{}, three == Vec3{}, four == Vec4{}, turn == Quat{}, place == Transform{},
           matrix == Mat3x4{}, box == Box{});
  is<Vec2>(from_glm(to_glm(two)), from_eigen(to_eigen(two)));
  is<Vec3>(from_glm(to_glm<glm::highp>(three)), from_eigen(to_eigen(three)));
  is<Vec4>(from_glm(to_glm(four)), from_eigen(to_eigen(four)));
  is<Quat>(from_glm(to_glm(turn)), from_eigen(to_eigen(turn)));
  is<Mat3x4>(from_glm(to_glm(matrix)), from_eigen(to_eigen(matrix)));
}

void use_memory(void* (*allocate)(void*, std::size_t, std::size_t),
                void (*release)(void*, void*, std::size_t)) {
  const Allocator allocator{.allocate = allocate, .release = release, .context = nullptr};
  Result<Buffer> made = Buffer::create(1, allocator);
  is<Result<Buffer>>(Buffer::create(1), Buffer::load(""), Buffer::load("", allocator),
                     Result<Buffer>(Status{.code = Code::kOk, .message = ""}));
  is<bool>(made.ok(), made.status().ok(), is_supported(best_simd()));
  is<std::span<std::byte>>(made.value().bytes());
  is<Bytes>(std::as_const(made).value().bytes());
  Buffer buffer;
  buffer = std::move(made).value();
  is<const char*>(version(), to_string(Simd::kBest));
}

void use_asset(Bytes bytes) {
  const Asset asset = Asset::open(bytes).value();
  is<U32>(asset.bone_count(), asset.clip_count(), asset.mesh_count(), asset.material_count(),
          asset.image_count());
  is<Clip>(asset.clip(0), asset.find_clip("").value());
  is<bool>(asset.has_graph());

  const Skeleton skeleton = asset.skeleton();
  is<U32>(skeleton.joint_count(), skeleton.channel_count());
  is<Text>(skeleton.joint_name(skeleton.find_joint("")),
           skeleton.channel_name(skeleton.find_channel("")));
  is<std::span<const JointIndex>>(skeleton.parents(), asset.skin().joints);
  is<std::span<const Inherit>>(skeleton.inherit_modes());
  is<std::span<const Transform>>(skeleton.rest_transforms());
  is<Floats>(skeleton.rest_channels());
  is<std::uint64_t>(skeleton.id());

  const Texture texture{.image = 0,
                        .uv_set = 0,
                        .wrap_u = Wrap::kClamp,
                        .wrap_v = Wrap::kClamp,
                        .filter = Filter::kLinear,
                        .offset = {},
                        .scale = {},
                        .rotation_radians = 0};
  const Surface surface{.base_color = {},
                        .emissive = {},
                        .metallic = 0,
                        .roughness = 0,
                        .normal_scale = 0,
                        .occlusion_strength = 0,
                        .alpha_cutoff = 0,
                        .base_color_texture = texture,
                        .metallic_roughness_texture = texture,
                        .normal_texture = texture,
                        .occlusion_texture = texture,
                        .emissive_texture = texture,
                        .alpha_mode = AlphaMode::kMask,
                        .double_sided = true};
  is<Material>(asset.material(0), Material{.name = "", .surface = surface});
  is<Image>(asset.image(0), Image{.name = "", .mime_type = "", .bytes = bytes});

  const Mesh mesh = asset.mesh(0);
  is<Text>(mesh.name());
  is<U32>(mesh.vertex_count(), mesh.material(), mesh.uv_set_count(), mesh.color_set_count(),
          mesh.max_influences(), mesh.morph_target_count());
  is<std::span<const U32>>(mesh.indices(), mesh.source_vertices());
  is<bool>(mesh.has_normals(), mesh.has_tangents());
  is<Vertex>(mesh.vertex(0), mesh.morph_delta(0, 0),
             Vertex{.position = {}, .normal = {}, .tangent = {}});
  is<std::span<const Vec2>>(mesh.uvs(0));
  is<std::span<const Vec4>>(mesh.colors(0));
  is<MorphTarget>(mesh.morph_target(0), MorphTarget{.name = "", .channel = 0});
  Influence influences[] = {{.bone = 0, .weight = 1}};
  mesh.influences(0, influences);
  is<bool>(influences[0] == Influence{});
}

void use_clip(const Clip& clip, std::span<float> times) {
  is<Text>(clip.name());
  is<float>(clip.duration_seconds(), clip.measured_error());
  is<U32>(clip.joint_count(), clip.key_count(), clip.event_count());
  is<std::size_t>(clip.key_times(times), clip.size_bytes());
  is<std::uint64_t>(clip.skeleton_id());
  is<bool>(clip.has_root_motion(),
           clip.foot_markers()[0] == FootMarker{.time_seconds = 0, .foot = Foot::kLeft});
  is<Event>(clip.event(0), Event{.name = "", .payload = "", .time_seconds = 0});

  Playhead playhead{.time_seconds = 0, .returning = false, .started = false};
  const TimeSpan span{.from_seconds = 0,
                      .to_seconds = 1,
                      .wraps = 0,
                      .loop = Loop::kOnce,
                      .backward = false,
                      .began = true};
  EventCursor events(clip, playhead.advance(0.5, 1.0, Loop::kRepeat));
  is<std::optional<Event>>(events.next());
  is<std::uint64_t>(events.remaining());
  const RootMotion motion{.translation = {}, .rotation = {}};
  is<bool>(compose(motion, motion) == blend(motion, root_motion(clip, span), 0.5F));
}

void use_poses(const Skeleton& skeleton, const Clip& clip, std::span<std::byte> memory,
               std::span<float> factors, std::span<Mat3x4> model) {
  constexpr Simd kSimd = Simd::kScalar;
  const Pose pose = Pose::create(skeleton).value();
  const PoseView view = PoseView::create(skeleton, memory).value();
  const ConstPoseView source = pose;
  is<Result<Pose>>(Pose::create(skeleton, Allocator{}));
  is<std::size_t>(PoseView::size_bytes(skeleton), evaluate_scratch_bytes(skeleton));
  is<U32>(ConstPoseView().joint_count(), PoseView().joint_count());
  is<Floats>(source.channels());
  is<std::span<float>>(view.channels());
  view.set(0, source.get(0));
  is<Status>(view.copy_from(source), sample(clip, 0, pose), sample(clip, 0, view, kSimd));
  is<Status>(local_to_model(skeleton, source, model), local_to_model(skeleton, pose, model, kSimd),
             model_to_local(skeleton, model, pose));

  const Mask mask = factors;
  const WeightedPose layers[] = {{.pose = source, .weight = 1, .mask = mask}};
  is<Status>(mask_subtree(skeleton, 0, 1, factors), blend(layers, view), blend(layers, view, kSimd),
             overlay(layers[0], view), overlay(layers[0], view, kSimd),
             overlay_in_model_space(skeleton, layers[0], view), subtract(source, view),
             subtract(source, view, kSimd), add(layers[0], view), add(layers[0], view, kSimd));
  const PoseOp ops[] = {PoseOp(),
                        PoseOp::sample(clip, 0),
                        PoseOp::rest(),
                        PoseOp::load(source),
                        PoseOp::store(view),
                        PoseOp::overlay(1),
                        PoseOp::overlay(1, mask),
                        PoseOp::overlay_in_model_space(1),
                        PoseOp::overlay_in_model_space(1, mask),
                        PoseOp::add(1),
                        PoseOp::add(1, mask),
                        PoseOp::subtract()};
  is<Status>(evaluate(skeleton, ops, memory, view), evaluate(skeleton, ops, memory, view, kSimd),
             retarget(RetargetMap::open(memory).value(), source, view));
}

void use_skinning(const Mesh& mesh, Floats channels, std::span<Mat3x4> palette,
                  std::vector<Vec3>& vertices) {
  constexpr Simd kSimd = Simd::kScalar;
  const Skin bones{.joints = {}, .offsets = palette};
  const Strided<Vec4> tangents(nullptr, 0, 16);
  is<void*>(tangents.first, Strided<Vec3>().first);
  is<std::size_t>(tangents.count, tangents.stride_bytes);
  const SkinOutput output{.positions = vertices,
                          .normals = std::span(vertices),
                          .tangents = tangents,
                          .normal_mode = NormalMode::kFast,
                          .streaming = true};
  DualQuaternionBone duals[] = {{.real = {}, .dual = {}, .axes = {{}, {}, {}}}};
  is<Status>(build_palette(bones, palette, palette), build_palette(bones, palette, palette, kSimd),
             build_dual_quaternions(palette, duals));
  is<Status>(skin(mesh, palette, channels, output), skin(mesh, palette, {}, {vertices}, kSimd),
             skin(mesh, duals, channels, output), skin(mesh, duals, {}, output, kSimd));
  is<Result<Box>>(skinned_bounds(mesh, palette, channels), skinned_bounds(mesh, duals, channels));
}

void use_character(const Asset& asset, std::span<const PoseOp> ops) {
  Character hero = Character::create(asset).value();
  hero = Character::create(asset, CharacterOptions{.method = SkinMethod::kLinear}, Allocator{})
             .value();
  is<Status>(hero.sample(asset.clip(0), 0), hero.evaluate(ops), hero.skin(0, SkinOutput{}));
  is<PoseView>(hero.pose());
  is<ConstPoseView>(std::as_const(hero).pose());
  is<PosedSkeleton>(hero.posed());
  hero.update_matrices();
  hero.update_palette();
  is<Matrices>(hero.model_matrices(), hero.palette());
  is<Box>(hero.bounds());
}

void use_crowd(const Asset& asset, std::span<Mat3x4> matrices, std::span<float> channels) {
  const Executor executor{
      .parallel_for = [](void*, U32, Executor::Task task, void* own) { task(own, 0); },
      .context = nullptr,
      .thread_count = 1};
  is<Executor>(openmp_executor(), openmp_executor(2));
  const DetailLevel levels[] = {{.frozen_joints = asset.skeleton().parents()}};
  const CrowdOptions options{.capacity = 1,
                             .executor = executor,
                             .detail_levels = levels,
                             .simd = Simd::kBest,
                             .method = SkinMethod::kLinear};
  Crowd crowd = Crowd::create(asset, options).value();
  crowd = Crowd::create(asset, options, Allocator{}).value();
  const CrowdMember members[] = {
      {.ops = {}, .detail_level = 0, .update_period = 1, .culled = false, .hooked = true}};
  const CrowdMesh meshes[] = {
      {.mesh_index = 0, .vertices = SkinOutput{}, .vertices_per_member = 0}};
  const CrowdOutput output{.palettes = matrices,
                           .model_matrices = matrices,
                           .channels = channels,
                           .meshes = meshes,
                           .hook = [](void*, std::size_t, const PoseView&, std::span<Mat3x4>) {},
                           .hook_context = nullptr};
  is<Status>(crowd.update(members, output));
}

void use_solvers(const Skeleton& skeleton, const PoseView& pose, std::span<Mat3x4> model) {
  const PosedSkeleton posed{.skeleton = skeleton, .pose = pose, .model = model};
  const Limb limb{.upper = 0, .middle = 1, .end = 2, .hinge_axis = {}};
  const TwoBoneIk reach{.limb = limb,
                        .target = {},
                        .pole = Vec3{},
                        .softness = 0,
                        .keep_end_rotation = true,
                        .weight = 1};
  const JointLimit limit{.axis = {}, .swing_radians = 0, .min_radians = 0, .max_radians = 0};
  const ChainLink links[] = {{.joint = 0, .limit = limit},
                             {1, JointLimit::cone({}, 0, 0)},
                             {2, JointLimit::hinge({}, 0, 0)}};
  const ChainIk chain{.links = links, .end = 3, .target = {}, .max_iterations = 1, .weight = 1};
  is<Result<IkReach>>(solve_two_bone(posed, reach), solve_chain(posed, chain),
                      Result(IkReach{.distance = 0, .reached = true}));
  const LookAtLink neck[] = {{.joint = 0, .share = 1, .max_radians = 1}};
  const LookAtIk look{.links = neck, .target = {}, .forward = {}, .eye = {}, .up = {}, .weight = 1};
  is<Status>(update_below(posed, 0), solve_look_at(posed, look));

  const Leg legs[] = {{.limb = limb, .ankle_height = 0}};
  FootState planted[] = {{.ground = Ground{.position = {}, .normal = {}}}};
  const FootPlacement feet{
      .pelvis = 0,
      .legs = legs,
      .model_to_world = {},
      .find_ground = [](void*, std::size_t, const Vec3&) { return std::optional<Ground>(); },
      .context = nullptr,
      .max_step = 0,
      .max_tilt_radians = 0,
      .max_speed = 0,
      .step_seconds = 0,
      .weight = 1};
  const SpringChain tail{.joints = skeleton.parents(),
                         .frequency_hz = 1,
                         .damping = 1,
                         .drag = 1,
                         .gravity = {},
                         .wind = {},
                         .max_radians = 1,
                         .weight = 1};
  SpringState swinging[] = {{.offset = {}, .animated = {}, .velocity = {}, .started = false}};
  is<Status>(place_feet(posed, feet), place_feet(posed, feet, planted),
             update_springs(posed, tail, Transform{}, 0, swinging));

  Body bodies[] = {{.joint = 0, .position = {}, .rotation = {}}};
  Velocity velocities[] = {{.linear = {}, .angular = {}}};
  is<Result<Mat3x4>>(socket_matrix(Socket{.joint = 0, .offset = Transform{}}, model));
  is<Status>(place_bodies(model, bodies), follow_bodies(skeleton, bodies, pose, model),
             joint_velocities(model, model, 1, velocities));
}

void use_animator(const Asset& asset, std::span<std::byte> scratch,
                  std::span<CrowdMember> members) {
  const AnimatorLayer layers[] = {{.name = "",
                                   .mask_root = "",
                                   .mask = {},
                                   .weight = 1,
                                   .mode = LayerMode::kOverride,
                                   .space = LayerSpace::kLocal}};
  const AnimatorOptions options{.pose_work = PoseWork::kPose,
                                .layers = layers,
                                .clip_libraries = {&asset, 1},
                                .event_capacity = 1,
                                .scratch = scratch};
  Animator hero = Animator::create(asset).value();
  hero = Animator::create(asset, options, Allocator{}).value();
  is<std::size_t>(Animator::scratch_bytes(asset.skeleton()));
  const Clip clip = asset.clip(0);
  const PlayOptions play{
      .fade_seconds = 0, .layer = 0, .loop = Loop::kOnce, .speed = 1, .fade = Fade::kCross};
  is<Status>(hero.play(""), hero.play("", 1.0F), hero.play("", play), hero.play(clip),
             hero.play(clip, 1.0F), hero.play(clip, play));
  is<Status>(hero.stop(0), hero.stop(0, 1.0F), hero.seek(1.0F), hero.seek(1.0F, 0),
             hero.set_speed(1.0F), hero.set_speed(1.0F, 0), hero.set_layer_weight(0, 1.0F));
  hero.set_paused(hero.paused());
  is<U32>(hero.layer_count(), hero.find_layer("").value(), hero.parameter_count());
  is<LayerStatus>(hero.layer_status(), hero.layer_status(0),
                  LayerStatus{.name = "",
                              .time_seconds = 0,
                              .duration_seconds = 0,
                              .fading = false,
                              .finished = false});

  const ParameterIndex index = hero.find_parameter("").value();
  is<ParameterInfo>(hero.parameter_info(ParameterIndex{0}),
                    ParameterInfo{.name = "", .type = ParameterType::kBool, .min = 0, .max = 1});
  is<Result<float>>(hero.get(index));
  is<Status>(hero.set(index, 1.0F), hero.set("", 1.0F), hero.set(index, true), hero.set("", true),
             hero.trigger(index), hero.trigger(""));
  is<Status>(hero.advance(0), hero.update(0), Animator::advance_all({&hero, 1}, 0),
             Animator::advance_all({&hero, 1}, 0, members), hero.restore(hero.state()));
  is<PoseView>(hero.pose());
  is<ConstPoseView>(std::as_const(hero).pose());
  is<std::span<const PoseOp>>(hero.ops());
  is<AnimatorEvent>(hero.events()[0], AnimatorEvent{.event = {}, .weight = 1, .layer = 0});
  is<std::uint64_t>(hero.dropped_events());
  is<RootMotion>(hero.root_motion());
}

RawGraph raw_graph() {
  const RawBlendSpace blend{
      .x = "", .y = "", .points = {RawBlendPoint{.clip = "", .x = 0, .y = 0}}, .sync = Sync::kOff};
  const RawState state{.name = "",
                       .clip = "",
                       .blend = blend,
                       .loop = Loop::kOnce,
                       .speed = 1,
                       .speed_parameter = ""};
  const RawCondition condition{.parameter = "", .compare = Compare::kLess, .value = 0};
  const RawTransition transition{.from = "",
                                 .to = "",
                                 .when = {condition},
                                 .exit_time = 1.0F,
                                 .duration_seconds = 0,
                                 .fade = Fade::kCross};
  const RawLayer layer{.name = "",
                       .mode = LayerMode::kAdditive,
                       .space = LayerSpace::kLocal,
                       .weight = 1,
                       .weight_parameter = "",
                       .mask = {RawMaskPart{.name = "", .weight = 1}},
                       .reference_clip = "",
                       .reference_seconds = 0,
                       .states = {state},
                       .transitions = {transition}};
  return {.parameters = {RawParameter{.name = "", .type = ParameterType::kFloat, .initial = 0}},
          .layers = {layer}};
}

RawCharacter raw_character() {
  const RawTrack<Vec3> track{.interpolation = Interpolation::kCubic,
                             .times = {0},
                             .values = {Vec3{}},
                             .in_tangents = {Vec3{}},
                             .out_tangents = {Vec3{}}};
  const RawRootMotion travel{.translation = track, .rotation = RawTrack<Quat>{}};
  is<bool>(travel.empty());
  const RawClip clip{
      .name = "",
      .duration_seconds = 1,
      .joints = {RawJointTracks{.joint = 0, .translation = track, .rotation = {}, .scale = track}},
      .channels = {RawChannelTrack{.channel = 0, .value = RawTrack<float>{}}},
      .events = {RawEvent{.name = "", .time_seconds = 0, .payload = ""}},
      .foot_markers = {FootMarker{}},
      .root_motion = travel};
  const RawMorphTarget target{.name = "",
                              .channel = 0,
                              .vertices = {0},
                              .position_deltas = {Vec3{}},
                              .normal_deltas = {Vec3{}},
                              .tangent_deltas = {Vec3{}}};
  const RawMesh mesh{.name = "",
                     .positions = {Vec3{}},
                     .normals = {Vec3{}},
                     .tangents = {Vec4{}},
                     .uv_sets = {std::vector<Vec2>()},
                     .color_sets = {std::vector<Vec4>()},
                     .indices = {0, 0, 0},
                     .material = 0,
                     .bones = {RawBone{.joint = 0, .offset = Mat3x4{}}},
                     .influences_per_vertex = 1,
                     .influences = {Influence{}},
                     .morph_targets = {target}};
  return {
      .joints = {RawJoint{.name = "", .parent = kNoJoint, .rest = {}, .inherit = Inherit::kNormal}},
      .channels = {RawChannel{.name = "", .rest = 0}},
      .clips = {clip},
      .meshes = {mesh},
      .materials = {RawMaterial{.name = "", .surface = Surface{}}},
      .images = {RawImage{.name = "", .mime_type = "", .bytes = {std::byte{}}}},
      .graph = raw_graph()};
}

void use_import_and_bake(const std::filesystem::path& path, const Asset& asset,
                         const WarningHandler& warn) {
  const Basis basis{.x = Axis::kX, .y = Axis::kY, .z = Axis::kZ, .scale = 1};
  const ImportOptions reading{.max_influences = 4,
                              .allow_outside_files = false,
                              .correction = basis,
                              .importer = Importer::kAuto,
                              .on_warning = warn,
                              .on_file_read = [](const std::filesystem::path&) {}};
  RawCharacter raw = import_model(path);
  validate(import_model(path, reading));
  is<RawGraph>(read_graph(path, raw), unbake_graph(asset));
  read_events(path, raw);

  is<Basis>(basis_to(Axis::kZ), basis_to(Axis::kZ, Handedness::kLeft, 100), basis_from(Axis::kZ),
            basis_from(Axis::kZ, 0.01));
  change_basis(basis, raw);
  is<double>(limit_influences(4, raw), default_max_error(raw), default_max_error(raw, 100));
  trim_clip(0, 1, raw.clips[0]);
  is<std::size_t>(remove_meshes([](const RawMesh&) { return true; }, raw));
  is<RawClip>(mirror_clip(raw, raw.clips[0]), mirror_clip(raw, raw.clips[0], warn));
  const RootAxes axes{.x = true, .y = false, .z = true, .yaw = true};
  is<bool>(axes == RootAxes{});
  extract_root_motion(RootMotionOptions{.joint = "", .axes = axes, .on_warning = warn}, raw);
  pace_clip(FootPlantOptions{}, raw, raw.clips[0]);
  detect_foot_plants(FootPlantOptions{.left_foot = "", .right_foot = "", .on_warning = warn}, raw);

  const BakeOptions baking{.max_error = 0,
                           .sample_rate_hz = 0,
                           .keep_vertex_order = false,
                           .units_per_metre = 1,
                           .clips_only = false,
                           .quick = false,
                           .on_warning = warn};
  is<Buffer>(bake(raw), bake(raw, baking), read_file(path));
  try {
    write_file(path, Bytes());
  } catch (const Error& error) {
    warn(error.what());
  }
}

void use_retargeting(const RawCharacter& source, RawCharacter& target, const WarningHandler& warn) {
  const HumanoidSide side{.shoulder = 0,
                          .upper_arm = 0,
                          .forearm = 0,
                          .hand = 0,
                          .fingers = {},
                          .thigh = 0,
                          .shin = 0,
                          .foot = 0,
                          .toes = 0};
  const JointPair pair{
      .source = 0, .target = 0, .part = BodyPart::kHips, .side = BodySide::kCentre};
  const RigMap map{.pairs = {pair}};
  is<Humanoid>(
      source_humanoid(map), target_humanoid(map), find_humanoid(source),
      Humanoid{.hips = 0, .spine = {0}, .neck = {0}, .head = 0, .left = side, .right = side});
  is<bool>(pair == JointPair{}, find_rig_map(source, target) == parse_rig_map("", source, target));
  is<std::string>(format_rig_map(map, source, target));
  is<Buffer>(bake_retarget_map(source, target, map));
  add_clips(source, target);
  add_clips(source, target, warn,
            RetargetOptions{.map = map, .correct_feet = true, .on_map = [](const RigMap&) {}});
  add_meshes(source, target);
  add_meshes(source, target, warn);
  const ClipOrigin origins[] = {{.name = "", .clip_count = 1}};
  name_clips(origins, target.clips);
}

void use_gpu(const Asset& asset, Matrices palette, Floats channels, std::span<std::byte> texels) {
  is<const char*>(gpu::skinning_glsl(), gpu::baked_clips_glsl());
  const gpu::MeshInfo info{.vertex_count = 0,
                           .bone_count = 0,
                           .channel_count = 0,
                           .has_normals = true,
                           .has_tangents = true};
  is<gpu::PackedMesh>(gpu::pack_mesh(asset.mesh(0)).value(),
                      gpu::pack_mesh(asset.mesh(0), Allocator{}).value(),
                      gpu::PackedMesh{.info = info, .texels = Buffer()});
  const gpu::PoseFormat format{
      .bone_count = 0, .channel_count = 0, .method = SkinMethod::kLinear, .previous_frame = true};
  const gpu::InstancePose poses[] = {{.palette = palette,
                                      .channels = channels,
                                      .previous_palette = palette,
                                      .previous_channels = channels}};
  is<Result<std::size_t>>(gpu::packed_size(format, 1));
  is<Status>(gpu::pack_poses(format, poses, texels), gpu::check_match(info, format));

  const gpu::Attribute place{.offset_bytes = 0, .stride_bytes = 16};
  const gpu::OutputLayout layout{
      .positions = place, .normals = place, .tangents = place, .previous_positions = place};
  const gpu::Job job{.output = layout, .first_instance = 0, .instance_count = 1};
  is<gpu::ByteRange>(gpu::check_job(info, format, 1, job).value(),
                     gpu::ByteRange{.begin = 0, .end = 0});
  const gpu::DispatchConstants constants{.first_vertex = 0,
                                         .vertex_count = 0,
                                         .first_pose = 0,
                                         .first_output_instance = 0,
                                         .offsets = {},
                                         .strides = {}};
  is<std::optional<gpu::Dispatch>>(
      gpu::Dispatches(info, job, 0).next(),
      std::optional(gpu::Dispatch{.constants = constants, .groups_x = 1, .groups_y = 1}));

  const gpu::ClipFade fades[] = {
      {.from_clip = 0, .to_clip = 0, .from_seconds = 0, .to_seconds = 0, .weight = 0}};
  is<Status>(gpu::check_fades(fades, 1));
  gpu::BakedClips baked = gpu::BakedClips::create(asset).value();
  baked = gpu::BakedClips::create(
              asset, gpu::BakedClipsOptions{.frames_per_second = 30, .clips = {}}, Allocator{})
              .value();
  is<gpu::BakedClip>(
      baked.clips()[0],
      gpu::BakedClip{.first_frame = 0, .frame_count = 1, .duration_seconds = 0, .bounds = Box{}});
  is<Bytes>(baked.texels());
  is<U32>(baked.bone_count(), baked.channel_count());
}

void use_gl(const Mesh& source, const gpu::BakedClips& clips, gl::Loader loader,
            gl::PointerLoader other_loader) {
  constexpr gl::Stage kStage = gl::Stage::kVertex;
  is<gl::Function>(loader(""));
  const gl::Device device = gl::Device::create(loader).value();
  is<Result<gl::Device>>(gl::Device::create(loader, Allocator{}), gl::Device::create(other_loader),
                         gl::Device::create(other_loader, Allocator{}));
  is<bool>(device.supports(kStage));
  is<const char*>(device.glsl_version(kStage));
  is<Text>(device.compile_log());

  const gl::SkinnedMesh mesh = gl::SkinnedMesh::create(device, source, kStage).value();
  gl::Poses poses = gl::Poses::create(device, gpu::PoseFormat{}, 1, kStage).value();
  const gl::BakedPoses baked = gl::BakedPoses::create(device, clips).value();
  is<gpu::MeshInfo>(mesh.info());
  is<gpu::PoseFormat>(poses.format(), baked.format());
  is<gl::Object>(mesh.storage(), poses.storage(), baked.storage());
  is<U32>(poses.count(), mesh.storage().name());
  is<gl::Object::Kind>(mesh.storage().kind());
  gl::VertexSkinner vertex = gl::VertexSkinner::create(device, 1).value();
  vertex = gl::VertexSkinner::create(device, 1, gl::TextureUnits{.mesh = 0, .poses = 1}).value();
  const gl::ComputeSkinner compute =
      gl::ComputeSkinner::create(device, SkinMethod::kLinear).value();
  is<Status>(poses.upload({}), vertex.bind(mesh, poses), vertex.bind(mesh, baked),
             compute.skin(mesh, poses, gpu::Job{}, 1));
}

void use_vulkan(const Mesh& source, VkCommandBuffer commands) {
  const vulkan::Host host{.loader = nullptr,
                          .instance = {},
                          .physical_device = {},
                          .device = {},
                          .frames_in_flight = 2,
                          .pipeline_cache = {},
                          .callbacks = nullptr};
  vulkan::Device device = vulkan::Device::create(host).value();
  device = vulkan::Device::create(host, Allocator{}).value();
  device.begin_frame();
  vulkan::SkinnedMesh mesh = vulkan::SkinnedMesh::create(device, source, commands).value();
  mesh.release_staging();
  vulkan::Poses poses = vulkan::Poses::create(device, gpu::PoseFormat{}, 1).value();
  is<gpu::MeshInfo>(mesh.info());
  is<gpu::PoseFormat>(poses.format());
  is<U32>(poses.count());
  is<VkDescriptorBufferInfo>(mesh.storage(), poses.storage());
  vulkan::ComputeSkinner skinner =
      vulkan::ComputeSkinner::create(device, SkinMethod::kLinear).value();
  skinner = vulkan::ComputeSkinner::create(device, SkinMethod::kLinear, 1).value();
  is<Status>(poses.upload({}), skinner.skin(commands, mesh, poses, gpu::Job{},
                                            vulkan::Output{.buffer = {}, .size_bytes = 0}));
}

}  // namespace release_one
// NOLINTEND(misc-use-internal-linkage)
