#include "offline/import/gltf/json_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "osteon/error.hpp"

namespace osteon::gltf {
namespace {

using Kind = JsonValue::Kind;

constexpr std::size_t kMaxNesting = 256;

/// The position of the quote that closes the string opened at `open`, or else the text's size.
std::size_t closing_quote(std::string_view text, std::size_t open) {
  std::size_t quote = text.find('"', open + 1);
  while (quote != std::string_view::npos) {
    const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) {
      return quote;
    }
    quote = text.find('"', quote + 1);
  }
  return text.size();
}

/// The text with its data URIs emptied. They can be nearly all of a file, and the parser would
/// copy them twice, a byte at a time.
struct Outline {
  struct Uri {
    std::size_t string_number;  ///< Keys count as strings.
    std::string_view text;
  };
  std::string text;
  std::vector<Uri> uris;
};

Outline make_outline(std::string_view text) {
  Outline outline;
  std::size_t copied = 0;
  std::size_t open = text.find("\"data:") == std::string_view::npos ? text.size() : text.find('"');
  for (std::size_t number = 0; open < text.size(); ++number) {
    const std::size_t close = closing_quote(text, open);
    const std::string_view content = text.substr(open + 1, close - open - 1);
    if (close < text.size() && content.starts_with("data:") &&
        content.find('\\') == std::string_view::npos) {
      outline.text += text.substr(copied, open + 1 - copied);
      outline.uris.push_back({number, content});
      copied = close;
    }
    open = text.find('"', close + 1);
  }
  outline.text += text.substr(copied);
  return outline;
}

/// Receives nlohmann's SAX events.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view source, std::span<const Outline::Uri> uris,
              std::pmr::memory_resource& arena)
      : source_(source), uris_(uris), arena_(arena) {}

  const JsonValue& root() const { return values_.front(); }

  bool null() { return add(Kind::kNull); }
  bool boolean(bool value) { return add(Kind::kFlag, value ? 1 : 0); }
  bool number_integer(std::int64_t value) { return add(Kind::kNumber, static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) {
    return add(Kind::kNumber, static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*text*/) { return add(Kind::kNumber, value); }
  bool string(const std::string& text) { return add(Kind::kText, 0, keep(text)); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_array(std::size_t /*size*/) { return open(Kind::kArray); }
  bool start_object(std::size_t /*size*/) { return open(Kind::kObject); }

  bool key(const std::string& text) {
    key_ = keep(text);
    return true;
  }

  bool end_array() {
    const std::span<const JsonValue> children = std::span(values_).subspan(parents_.back() + 1);
    JsonValue* const kept =
        std::pmr::polymorphic_allocator<JsonValue>(&arena_).allocate(children.size());
    std::uninitialized_copy(children.begin(), children.end(), kept);
    values_[parents_.back()].children = {kept, children.size()};
    values_.resize(parents_.back() + 1);
    parents_.pop_back();
    return true;
  }

  bool end_object() {
    const auto members = std::span(values_).subspan(parents_.back() + 1);
    if (!std::ranges::is_sorted(members, {}, &JsonValue::key)) {
      std::ranges::sort(members, {}, &JsonValue::key);
    }
    return end_array();
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/,
                   const std::exception& /*error*/) {
    for (const Outline::Uri& uri : uris_.first(next_uri_)) {
      byte += uri.text.size();
    }
    if (byte > source_.size()) {
      throw Error("its JSON is cut short");
    }
    const auto line = std::ranges::count(source_.substr(0, byte), '\n') + 1;
    throw Error(fmt::format("its JSON is malformed at byte {} (line {})", byte, line));
  }

 private:
  bool add(Kind kind, double number = 0, std::string_view text = {}) {
    values_.push_back({kind, key_, number, text});
    return true;
  }

  bool open(Kind kind) {
    if (parents_.size() == kMaxNesting) {
      throw Error(fmt::format("its JSON is nested more than {} levels deep", kMaxNesting));
    }
    parents_.push_back(values_.size());
    return add(kind);
  }

  std::string_view keep(const std::string& text) {
    const std::size_t number = string_count_++;
    if (next_uri_ < uris_.size() && uris_[next_uri_].string_number == number) {
      return uris_[next_uri_++].text;
    }
    char* const kept = static_cast<char*>(arena_.allocate(text.size(), 1));
    return {kept, text.copy(kept, text.size())};
  }

  std::string_view source_;
  std::span<const Outline::Uri> uris_;
  std::pmr::memory_resource& arena_;
  std::size_t next_uri_ = 0;
  std::size_t string_count_ = 0;
  std::string_view key_;
  std::vector<JsonValue> values_;     ///< Each open array or object, then its children so far.
  std::vector<std::size_t> parents_;  ///< Where the open ones are in `values_`.
};

}  // namespace

JsonTree::JsonTree(std::string_view text) {
  const Outline outline = make_outline(text);
  TreeBuilder builder(text, outline.uris, arena_);
  nlohmann::json::sax_parse(outline.text, &builder);
  root_ = builder.root();
}

}  // namespace osteon::gltf
