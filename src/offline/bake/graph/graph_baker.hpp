#pragma once

#include <string>

#include "offline/bake/blob.hpp"
#include "osteon/raw.hpp"

namespace osteon {

/// A mistake in a graph, which a reader can trace back to a line of its file.
class OSTEON_API GraphError : public Error {
 public:
  GraphError(const void* culprit, const std::string& message) : Error(message), culprit_(culprit) {}

  /// The address of the RawGraph's member that is at fault.
  [[nodiscard]] const void* culprit() const { return culprit_; }

 private:
  const void* culprit_;
};

/// The GRPH section for the clips and the valid skeleton of `character`. Throws a GraphError.
OSTEON_API Bytes bake_graph(const RawGraph& graph, const RawCharacter& character);

}  // namespace osteon
