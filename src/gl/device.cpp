#include <algorithm>
#include <charconv>
#include <new>
#include <string_view>
#include <type_traits>

#include "gl/context.hpp"

namespace osteon::gl {
namespace {

/// GL_VERSION starts "4.6" or "OpenGL ES 3.2". Gives ten times the major, plus the minor.
int version_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("0123456789"), text.size()));
  int major = 0;
  int minor = 0;
  const char* end = text.data() + text.size();
  const char* dot = std::from_chars(text.data(), end, major).ptr;
  if (dot != end) {
    std::from_chars(dot + 1, end, minor);
  }
  return 10 * major + minor;
}

/// Some loaders answer to any name, so only a function that the context promises may be asked for.
const char* reset_function_name(const Context& gl, int version) {
  if (version >= (gl.es ? 32 : 45)) {
    return "glGetGraphicsResetStatus";
  }
  const std::string_view wanted = gl.es ? "GL_EXT_robustness" : "GL_ARB_robustness";
  for (Int index = gl.integer(kNumExtensions) - 1; index >= 0; --index) {
    const char* extension = gl.GetStringi(kExtensions, static_cast<Name>(index));
    if (extension != nullptr && extension == wanted) {
      return gl.es ? "glGetGraphicsResetStatusEXT" : "glGetGraphicsResetStatusARB";
    }
  }
  return nullptr;
}

template <class AnyLoader>
Status load(AnyLoader loader, Context& gl) {
  const auto find = [=]<class Pointer>(const char* name, Pointer& function) {
    function = name == nullptr ? nullptr : reinterpret_cast<Pointer>(loader(name));
    return function != nullptr;
  };
  if (loader == nullptr) {
    return {Code::kInvalidArgument, "the OpenGL function loader is null"};
  }
  const char* text = find("glGetString", gl.GetString) ? gl.GetString(kVersion) : nullptr;
  if (text == nullptr) {
    return {Code::kUnsupported, "no OpenGL context is current"};
  }
  gl.es = std::string_view(text).starts_with("OpenGL ES");
  const int version = version_number(text);
  if (version < (gl.es ? 30 : 33)) {
    return {Code::kUnsupported, "the context is older than OpenGL 3.3 or OpenGL ES 3.0"};
  }

#define OSTEON_GL_FIND(result, name, parameters) \
  find("gl" #name, gl.name) ? nullptr : "the OpenGL loader has no gl" #name,
  for (const char* problem :
       std::initializer_list<const char*>{OSTEON_GL_BASE_FUNCTIONS(OSTEON_GL_FIND)}) {
    if (problem != nullptr) {
      return {Code::kUnsupported, problem};
    }
  }
#undef OSTEON_GL_FIND

  find(reset_function_name(gl, version), gl.GetGraphicsResetStatus);
  gl.max_texture_size = gl.integer(kMaxTextureSize);
  if (version >= (gl.es ? 31 : 43) && find("glDispatchCompute", gl.DispatchCompute)) {
    gl.GetInteger64v(kMaxShaderStorageBlockSize, &gl.max_storage_bytes);
    gl.storage_alignment = std::max(gl.integer(kShaderStorageBufferOffsetAlignment), 1);
  }
  return gl.poll_reset();
}

Context& context_in(Buffer& memory) {
  return *std::launder(reinterpret_cast<Context*>(memory.bytes().data()));
}

template <class AnyLoader>
Result<Buffer> create_context(AnyLoader loader, const Allocator& allocator) {
  static_assert(std::is_trivially_destructible_v<Context>);
  Result<Buffer> memory = Buffer::create(sizeof(Context), allocator);
  if (!memory.ok()) {
    return memory;
  }
  auto* gl = new (memory.value().bytes().data()) Context;
  gl->allocator = allocator;
  if (const Status status = load(loader, *gl); !status.ok()) {
    return status;
  }
  return memory;
}

}  // namespace

Status Context::alive() const noexcept {
  return lost ? Status{Code::kDeviceLost, "the OpenGL context is lost"} : Status{};
}

Status Context::poll_reset() const noexcept {
  lost = lost || (GetGraphicsResetStatus != nullptr && GetGraphicsResetStatus() != 0);
  return alive();
}

Status Context::take_errors() const noexcept {
  // GL has a flag for each kind of error, and a lost context may never run out of them.
  constexpr int kMostFlags = 16;
  Status status;
  for (int flag = 0; flag < kMostFlags; ++flag) {
    const Enum error = GetError();
    if (error == 0) {
      break;
    }
    lost = lost || error == kContextLost || error == kContextLostWebGl;
    if (error == kOutOfMemory) {
      status = {Code::kOutOfMemory, "the OpenGL driver is out of memory"};
    } else if (status.ok()) {
      status = {Code::kDeviceError, "the OpenGL driver refused a call; its debug output says why"};
    }
  }
  return poll_reset().ok() ? status : alive();
}

Status Context::begin_creating(Stage stage) const noexcept {
  if (stage == Stage::kCompute && DispatchCompute == nullptr) {
    return {Code::kUnsupported, "compute skinning needs OpenGL 4.3 or OpenGL ES 3.1"};
  }
  (void)take_errors();  // They are the host's, and only a lost context concerns osteon.
  return alive();
}

Object& Object::operator=(Object&& other) noexcept {
  std::swap(context_, other.context_);
  std::swap(name_, other.name_);
  std::swap(kind_, other.kind_);
  return *this;
}

Object::~Object() {
  if (name_ == 0) {
    return;
  }
  switch (kind_) {
    case Kind::kBuffer:
      context_->DeleteBuffers(1, &name_);
      break;
    case Kind::kTexture:
      context_->DeleteTextures(1, &name_);
      break;
    case Kind::kProgram:
      context_->DeleteProgram(name_);
      break;
  }
}

Result<Device> Device::adopt(Result<Buffer> memory) noexcept {
  if (!memory.ok()) {
    return memory.status();
  }
  Context& gl = context_in(memory.value());
  return Device(std::move(memory).value(), gl);
}

Result<Device> Device::create(Loader loader, const Allocator& allocator) noexcept {
  return adopt(create_context(loader, allocator));
}

Result<Device> Device::create(PointerLoader loader, const Allocator& allocator) noexcept {
  return adopt(create_context(loader, allocator));
}

bool Device::supports(Stage stage) const noexcept {
  return stage == Stage::kVertex || context_->DispatchCompute != nullptr;
}

const char* Device::glsl_version(Stage stage) const noexcept {
  if (stage == Stage::kVertex) {
    return context_->es ? "#version 300 es\n" : "#version 330 core\n";
  }
  return context_->es ? "#version 310 es\n" : "#version 430 core\n";
}

std::string_view Device::compile_log() const noexcept { return context_->compile_log.data(); }

}  // namespace osteon::gl
