#include "runtime/pose/model_additive.hpp"

#include <algorithm>

#include "osteon/vector_math.hpp"
#include "runtime/pose/pose_floats.hpp"

namespace osteon {

void ModelAdditive::subtract(layout::Shape shape, const float* base, const PoseLayer& layer,
                             float* out) const noexcept {
  for (std::size_t joint = 0; joint < shape.joints; ++joint) {
    const Turns above = parents[joint] == kNoJoint ? Turns{} : scratch[parents[joint]];
    scratch[joint] = {.model = above.model * rotation_of(base, joint),
                      .extra = above.extra * rotation_of(layer.pose, joint)};
  }
  kernels.subtract(shape, base, layer, out);
  for (std::size_t joint = 0; joint < shape.joints; ++joint) {
    set_rotation(normalize(scratch[joint].model * conjugate(scratch[joint].extra)), joint, out);
  }
}

void ModelAdditive::add(layout::Shape shape, const float* base, const PoseLayer& layer,
                        float* out) const noexcept {
  if (base != out) {
    std::copy_n(base, layout::value_count(shape.joints, shape.channels), out);
  }
  // Added to no rotation, the layer gives its weighted turns alone.
  for (std::size_t joint = 0; joint < shape.joints; ++joint) {
    scratch[joint].local = rotation_of(out, joint);
    set_rotation({}, joint, out);
  }
  kernels.add(shape, out, layer, out);
  for (std::size_t joint = 0; joint < shape.joints; ++joint) {
    const Turns above = parents[joint] == kNoJoint ? Turns{} : scratch[parents[joint]];
    Turns& own = scratch[joint];
    own.model = above.model * own.local;
    const bool follows = layer.weight * factor_of(layer, joint) == 0;
    own.extra = follows ? above.extra : rotation_of(out, joint);
    set_rotation(follows ? own.local
                         : normalize(conjugate(above.extra * above.model) * own.extra * own.model),
                 joint, out);
  }
}

}  // namespace osteon
