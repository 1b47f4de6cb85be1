// What `osteon convert` does, through the library. docs/guide/converting.md explains it.
#include "osteon/convert.hpp"

#include <iostream>

#include "osteon/file.hpp"

int main(int argc, char** argv) try {
  if (argc != 5) {
    std::cerr << "usage: example-convert MODEL CLIP_FILE GRAPH.json OUT.osteon\n";
    return 2;
  }
  const osteon::Recipe recipe{
      .model = argv[1], .clip_files = {argv[2]}, .root_motion = true, .graph_file = argv[3]};
  const osteon::Conversion hero = osteon::convert(
      recipe,
      {.on_warning = [](const std::string& message) { std::cerr << message << '\n'; },
       .on_progress = [](const osteon::Progress& step) { std::cout << step.name << '\n'; }});
  osteon::write_file(argv[4], hero.file.bytes());
  std::cout << "Baked " << hero.asset.clip_count() << " clips and a graph\n";
} catch (const osteon::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
