// The groups of osteon-bench's cases. A model must last until the suite has run.
#pragma once

#include <string>
#include <vector>

#include "harness/harness.hpp"
#include "osteon/asset.hpp"
#include "osteon/memory.hpp"
#include "osteon/raw.hpp"

namespace osteon::bench {

/// A character, as imported and as baked.
struct Model {
  std::string path;
  RawCharacter raw;
  Buffer file;
  Asset asset;
};

/// Each stage of a frame that the model has data for, beside a textbook version.
void add_stage_cases(const Model& model, Suite& suite);

/// A clip on its own skeleton, and on one with another mesh.
void add_pack_case(const Model& model, Suite& suite);

/// How the time to pose a crowd changes with threads, its size, the size of the clip library and
/// levels of detail. It blends the two named clips, or else the first and the last.
void add_crowd_cases(const Model& model, const std::vector<std::string>& clip_names, Suite& suite);

/// Baking the model in each encoding, on all threads and on one.
void add_baking_cases(const Model& model, Suite& suite);

/// Carrying the longest clip of the file `source` to the model's rig, beside sampling that clip's
/// offline conversion and computing model matrices.
void add_retargeting_case(const Model& model, const std::string& source, Suite& suite);

/// Skinning with each graphics API in this build, beside copying a buffer on the same device.
void add_gpu_cases(const Model& model, Suite& suite);

/// 1,000 animators of the sample character, beside the bare pose work that they cause.
void add_animator_cases(Suite& suite);

/// The search of a baked file's `match` state, and 1,000 characters that play it.
void add_matching_cases(const std::string& path, Suite& suite);

/// Each IK solver and a spring chain on the sample character, beside a pass over all its matrices.
void add_solver_cases(Suite& suite);

/// Morphing and skinning a generated face, beside only reading the deltas that have a weight.
void add_face_cases(Suite& suite);

/// The rates that bound every stage on one thread: arithmetic, and writing to main memory.
/// There are none on a processor without AVX2 and FMA.
void add_machine_cases(Suite& suite);

}  // namespace osteon::bench
