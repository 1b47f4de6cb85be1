// The little of OpenGL that osteon uses. It is declared here because no one header serves desktop,
// ES and WebGL on every platform.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "osteon/gl.hpp"

#if defined(_WIN32)
#define OSTEON_GL_CALL __stdcall
#else
#define OSTEON_GL_CALL
#endif

namespace osteon::gl {

using Enum = std::uint32_t;
using Name = std::uint32_t;
using Int = std::int32_t;
using Size = std::ptrdiff_t;

inline constexpr Enum kCompileStatus = 0x8B81;
inline constexpr Enum kComputeShader = 0x91B9;
inline constexpr Enum kBufferSize = 0x8764;
inline constexpr Enum kContextLost = 0x0507;
inline constexpr Enum kContextLostWebGl = 0x9242;
inline constexpr Enum kCopyWriteBuffer = 0x8F37;  ///< The target, and the query of its binding.
inline constexpr Enum kCurrentProgram = 0x8B8D;
inline constexpr Enum kExtensions = 0x1F03;
inline constexpr Enum kFloat = 0x1406;
inline constexpr Enum kLinkStatus = 0x8B82;
inline constexpr Enum kMaxCombinedTextureImageUnits = 0x8B4D;
inline constexpr Enum kMaxShaderStorageBlockSize = 0x90DE;
inline constexpr Enum kMaxTextureSize = 0x0D33;
inline constexpr Enum kNearest = 0x2600;
inline constexpr Enum kNumExtensions = 0x821D;
inline constexpr Enum kOutOfMemory = 0x0505;
inline constexpr Enum kPixelUnpackBuffer = 0x88EC;
inline constexpr Enum kPixelUnpackBufferBinding = 0x88EF;
inline constexpr Enum kRgba = 0x1908;
inline constexpr Enum kRgba32f = 0x8814;
inline constexpr Enum kRgba32ui = 0x8D70;
inline constexpr Enum kRgbaInteger = 0x8D99;
inline constexpr Enum kShaderStorageBuffer = 0x90D2;
inline constexpr Enum kShaderStorageBufferOffsetAlignment = 0x90DF;
inline constexpr Enum kStaticDraw = 0x88E4;
inline constexpr Enum kStreamDraw = 0x88E0;
inline constexpr Enum kTexture0 = 0x84C0;
inline constexpr Enum kTexture2d = 0x0DE1;
inline constexpr Enum kTextureBinding2d = 0x8069;
inline constexpr Enum kTextureMagFilter = 0x2800;
inline constexpr Enum kTextureMinFilter = 0x2801;
inline constexpr Enum kUnpackRowLength = 0x0CF2;
inline constexpr Enum kUnpackSkipPixels = 0x0CF4;
inline constexpr Enum kUnpackSkipRows = 0x0CF3;
inline constexpr Enum kUnpackSwapBytes = 0x0CF0;
inline constexpr Enum kUnsignedInt = 0x1405;
inline constexpr Enum kVersion = 0x1F02;

// clang-format off
/// X(result, name after "gl", parameters)
#define OSTEON_GL_BASE_FUNCTIONS(X)                                                  \
  X(void, ActiveTexture, (Enum))                                                     \
  X(void, AttachShader, (Name, Name))                                                \
  X(void, BindBuffer, (Enum, Name))                                                  \
  X(void, BindBufferBase, (Enum, Name, Name))                                        \
  X(void, BindBufferRange, (Enum, Name, Name, Size, Size))                           \
  X(void, BindSampler, (Name, Name))                                                 \
  X(void, BindTexture, (Enum, Name))                                                 \
  X(void, BufferData, (Enum, Size, const void*, Enum))                               \
  X(void, BufferSubData, (Enum, Size, Size, const void*))                            \
  X(void, CompileShader, (Name))                                                     \
  X(Name, CreateProgram, ())                                                         \
  X(Name, CreateShader, (Enum))                                                      \
  X(void, DeleteBuffers, (Int, const Name*))                                         \
  X(void, DeleteProgram, (Name))                                                     \
  X(void, DeleteShader, (Name))                                                      \
  X(void, DeleteTextures, (Int, const Name*))                                        \
  X(void, GenBuffers, (Int, Name*))                                                  \
  X(void, GenTextures, (Int, Name*))                                                 \
  X(void, GetBufferParameteri64v, (Enum, Enum, std::int64_t*))                       \
  X(Enum, GetError, ())                                                              \
  X(void, GetInteger64v, (Enum, std::int64_t*))                                      \
  X(void, GetIntegerv, (Enum, Int*))                                                 \
  X(void, GetProgramInfoLog, (Name, Int, Int*, char*))                               \
  X(void, GetProgramiv, (Name, Enum, Int*))                                          \
  X(void, GetShaderInfoLog, (Name, Int, Int*, char*))                                \
  X(void, GetShaderiv, (Name, Enum, Int*))                                           \
  X(const char*, GetString, (Enum))                                                  \
  X(const char*, GetStringi, (Enum, Name))                                           \
  X(Int, GetUniformLocation, (Name, const char*))                                    \
  X(std::uint8_t, IsBuffer, (Name))                                                  \
  X(std::uint8_t, IsProgram, (Name))                                                 \
  X(void, LinkProgram, (Name))                                                       \
  X(void, PixelStorei, (Enum, Int))                                                  \
  X(void, ShaderSource, (Name, Int, const char* const*, const Int*))                 \
  X(void, TexImage2D, (Enum, Int, Int, Int, Int, Int, Enum, Enum, const void*))      \
  X(void, TexParameteri, (Enum, Enum, Int))                                          \
  X(void, TexSubImage2D, (Enum, Int, Int, Int, Int, Int, Enum, Enum, const void*))   \
  X(void, Uniform1i, (Int, Int))                                                     \
  X(void, Uniform4uiv, (Int, Int, const std::uint32_t*))                             \
  X(void, UseProgram, (Name))
// clang-format on

struct Context {
  // NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration.
#define OSTEON_GL_DECLARE(result, name, parameters) result(OSTEON_GL_CALL* name) parameters = nullptr;
  OSTEON_GL_BASE_FUNCTIONS(OSTEON_GL_DECLARE)
  OSTEON_GL_DECLARE(void, DispatchCompute, (Name, Name, Name))  ///< Null with no compute shaders.
  OSTEON_GL_DECLARE(Enum, GetGraphicsResetStatus, ())           ///< Null with no robustness.
#undef OSTEON_GL_DECLARE

  Allocator allocator;
  bool es = false;
  Int max_texture_size = 0;
  std::int64_t max_storage_bytes = 0;
  Int storage_alignment = 1;
  /// A driver reports a reset only while it lasts, but the context stays lost.
  mutable bool lost = false;
  std::array<char, 2048> compile_log{};

  [[nodiscard]] Int integer(Enum name) const noexcept {
    Int value = 0;
    GetIntegerv(name, &value);
    return value;
  }

  /// Fails if the context is known to be lost.
  Status alive() const noexcept;
  /// The same after asking the driver, which may take a system call.
  Status poll_reset() const noexcept;
  /// Clears GL's errors, and reports the worst.
  Status take_errors() const noexcept;
  /// What a `create` starts with: drops the host's errors and checks that the stage can run.
  Status begin_creating(Stage stage) const noexcept;
};

}  // namespace osteon::gl
