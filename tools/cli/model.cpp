#include "model.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>

#include "console.hpp"
#include "isolated_import.hpp"
#include "osteon/bake.hpp"
#include "osteon/file.hpp"
#include "osteon/import.hpp"

namespace osteon::cli {
namespace {

std::uint32_t parse_influences(const std::string& text) {
  const std::uint32_t count = text == "all" ? kAllInfluences : parse_whole_number(text);
  if (count == 0) {
    throw UsageError("expected at least 1, or 'all'");
  }
  return count;
}

bool has_baked_extension(const std::filesystem::path& path) {
  return std::ranges::equal(path.extension().string(), std::string_view(".osteon"), {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

/// Looks only at the first bytes, so that a huge source is not read just to be told apart.
bool starts_like_baked(const std::filesystem::path& path) {
  constexpr std::string_view kMagic = "\x89OSTEON\n";
  std::string start(kMagic.size(), '\0');
  if (std::error_code error; is_regular_file(path, error)) {
    std::ifstream(path, std::ios::binary).read(start.data(), kMagic.size());
  }
  return start == kMagic;
}

Model to_model(Buffer buffer, const Result<Asset>& asset) {
  if (!asset.ok()) {
    throw Error(asset.status().message);
  }
  return {std::move(buffer), asset.value()};
}

/// Runs `work`, and puts the file's name before whatever goes wrong.
Model naming_file(const std::filesystem::path& path, const auto& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(path.string() + ": not enough memory");
  } catch (const std::exception& error) {
    throw Error(path.string() + ": " + error.what());
  }
}

}  // namespace

std::vector<Option> ImportSettings::options_after(std::vector<Option> own) {
  own.push_back({"--max-influences", "N|all", "The most bones that a vertex keeps (default: 4)",
                 store(max_influences, parse_influences)});
  own.push_back({"--max-error", "MM",
                 "How far compression may move a point, in millimetres\n"
                 "(default: 0.1 at human size, in proportion otherwise)",
                 store(max_error_mm, parse_positive_number)});
  own.push_back({"--sample-rate", "HZ", "Treat the source's clips as keyed at this rate",
                 store(sample_rate_hz, parse_positive_number)});
  own.push_back({"--allow-outside-files", "",
                 "Read buffers and images that are outside the model's folder",
                 store_true(allow_outside_files)});
  return own;
}

Option model_argument(std::filesystem::path& target) {
  return {"FILE", "", "A model (glTF, FBX, Collada, BVH and others) or an .osteon file",
          store(target, parse_path), Occurs::kOnce};
}

std::optional<Model> open_if_baked(const std::filesystem::path& path,
                                   const ImportSettings& settings) {
  if (!has_baked_extension(path) && !starts_like_baked(path)) {
    return std::nullopt;
  }
  Buffer buffer = read_file(path);
  const Result<Asset> asset = Asset::open(buffer.bytes());
  if (asset.ok() && settings != ImportSettings{}) {
    print_warning(path.string() + ": the file is already baked, so import options have no effect");
  }
  return naming_file(path, [&] { return to_model(std::move(buffer), asset); });
}

RawCharacter import_source(const std::filesystem::path& path, const ImportSettings& settings) {
  ImportOptions options{.allow_outside_files = settings.allow_outside_files,
                        .on_warning = print_warning};
  options.max_influences = settings.max_influences.value_or(options.max_influences);
  return import_isolated(path, options);
}

Model bake_source(const RawCharacter& character, const std::filesystem::path& path,
                  const ImportSettings& settings) {
  const auto warn = [&](const std::string& text) { print_warning(path.string() + ": " + text); };
  return naming_file(path, [&] {
    Buffer buffer = bake(character, {.max_error = settings.max_error_mm.value_or(0) / 1000,
                                     .sample_rate_hz = settings.sample_rate_hz.value_or(0),
                                     .on_warning = warn});
    const Result<Asset> asset = Asset::open(buffer.bytes());
    return to_model(std::move(buffer), asset);
  });
}

Model load_model(const std::filesystem::path& path, const ImportSettings& settings) {
  if (std::optional<Model> baked = open_if_baked(path, settings)) {
    return std::move(*baked);
  }
  return bake_source(import_source(path, settings), path, settings);
}

}  // namespace osteon::cli
