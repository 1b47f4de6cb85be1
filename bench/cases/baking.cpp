#include <algorithm>
#include <string>
#include <utility>

#include "cases/cases.hpp"
#include "osteon/bake.hpp"
#include "osteon/openmp.hpp"

namespace osteon::bench {
namespace {

void time_baking(const RawCharacter& character, BakeOptions options, Case& bench) {
  Buffer alone;
  Buffer shared;
  const auto bake_on = [&](const Executor& executor, Buffer& file) {
    options.executor = executor;
    file = bake(character, options);
  };
  const Executor threads = openmp_executor();
  bench.time(3,
             {{"all_threads", [&] { bake_on(threads, shared); }},
              {"one_thread", [&] { bake_on({}, alone); }}},
             wall_nanoseconds);
  require_agreement(std::ranges::equal(alone.bytes(), shared.bytes()), "the file");
  bench.label(std::to_string(threads.thread_count) + " threads");
}

}  // namespace

void add_baking_cases(const Model& model, Suite& suite) {
  for (const auto& [name, encoding] :
       {std::pair("bake/fast", Encoding::kFast), std::pair("bake/compact", Encoding::kCompact)}) {
    suite.add(name, [&model, options = BakeOptions{.encoding = encoding}](Case& bench) {
      time_baking(model.raw, options, bench);
    });
  }
}

}  // namespace osteon::bench
