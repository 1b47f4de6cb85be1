// The whole runtime. Importing and baking have their own headers: import.hpp and bake.hpp.
#pragma once

#include "osteon/asset.hpp"
#include "osteon/blend.hpp"
#include "osteon/character.hpp"
#include "osteon/clip.hpp"
#include "osteon/crowd.hpp"
#include "osteon/executor.hpp"
#include "osteon/material.hpp"
#include "osteon/math.hpp"
#include "osteon/memory.hpp"
#include "osteon/mesh.hpp"
#include "osteon/pose.hpp"
#include "osteon/pose_op.hpp"
#include "osteon/simd.hpp"
#include "osteon/skeleton.hpp"
#include "osteon/skinning.hpp"
#include "osteon/status.hpp"
