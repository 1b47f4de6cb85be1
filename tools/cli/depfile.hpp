#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace osteon::cli {

using FileSet = std::set<std::filesystem::path>;

/// The rule "`output`: `inputs`", in the syntax that Make and Ninja share.
/// Throws an Error for a path with a line break, which that syntax cannot hold.
std::string dependency_rule(const std::filesystem::path& output, const FileSet& inputs);

}  // namespace osteon::cli
