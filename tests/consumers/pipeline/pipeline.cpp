// Bakes a model to standard output.
#include <cstdio>
#include <osteon/bake.hpp>
#include <osteon/import.hpp>

int main(int argc, char** argv) {
  try {
    const osteon::Buffer baked = osteon::bake(osteon::import_model(argc > 1 ? argv[1] : ""));
    std::fwrite(baked.bytes().data(), 1, baked.bytes().size(), stdout);
  } catch (const osteon::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
