// What the mains of osteon and osteon-viewer share.
#pragma once

#include <memory>
#include <span>

#include "common/command.hpp"

namespace osteon::cli {

enum ExitStatus { kDone = 0, kBadInput = 1, kBadUsage = 2 };

struct Subcommand {
  const char* name;
  const char* summary;
  std::unique_ptr<Command> (*make)();  ///< Null for one that is only listed in the help.
};

inline constexpr const char* kRenderSummary = "Draw a model to a PNG, a contact sheet or a GIF";
inline constexpr const char* kViewSummary = "Play a model in a window";

/// Parses the arguments, runs the subcommand that they name, and reports what goes wrong.
ExitStatus run_program(std::span<const Subcommand> subcommands, int argc, const char* const* argv);

}  // namespace osteon::cli
