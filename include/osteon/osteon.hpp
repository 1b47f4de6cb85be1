// This header includes what a game needs to load, pose and skin a character with the target
// osteon::runtime. The arithmetic of vector_math.hpp is left for the game to ask for. Each other
// target has its own headers, and the first of them are animator.hpp, openmp.hpp, gpu.hpp, gl.hpp,
// vulkan.hpp, bake.hpp and import.hpp.
#pragma once

#include "osteon/asset.hpp"
#include "osteon/attachment.hpp"
#include "osteon/blend.hpp"
#include "osteon/character.hpp"
#include "osteon/clip.hpp"
#include "osteon/collider.hpp"
#include "osteon/crowd.hpp"
#include "osteon/dual_quaternion.hpp"
#include "osteon/executor.hpp"
#include "osteon/expression.hpp"
#include "osteon/ik.hpp"
#include "osteon/material.hpp"
#include "osteon/math.hpp"
#include "osteon/memory.hpp"
#include "osteon/mesh.hpp"
#include "osteon/playback.hpp"
#include "osteon/pose.hpp"
#include "osteon/pose_op.hpp"
#include "osteon/retarget_map.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/skinning.hpp"
#include "osteon/space.hpp"
#include "osteon/spring.hpp"
#include "osteon/status.hpp"
#include "osteon/version.hpp"
#include "osteon/visibility.hpp"
