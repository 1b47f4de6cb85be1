// The subcommands that `osteon` hands over to osteon-viewer.
#pragma once

#include <memory>

#include "common/command.hpp"

namespace osteon::viewer {

std::unique_ptr<cli::Command> make_render_command();
std::unique_ptr<cli::Command> make_view_command();

}  // namespace osteon::viewer
