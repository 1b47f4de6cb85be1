#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "headless/backend.hpp"
#include "headless/gl_context.hpp"

namespace osteon::headless {

/// Owns a context, so only one may exist on a thread at a time.
std::unique_ptr<Backend> make_gl_backend(gl::Stage stage, GlVersion version,
                                         GlContext::Debug debug = GlContext::Debug::kOff);

/// A program that skins for `capture_vertices`. `skinning` is what follows its #version line.
GLuint link_capture_program(const gl::Device& device, std::string_view skinning);

/// Draws with the bound textures, and reads the vertices back by transform feedback.
std::vector<SkinnedVertex> capture_vertices(GLuint program, std::uint32_t vertex_count,
                                            std::uint32_t instance_count);

}  // namespace osteon::headless
