#include "offline/import/fbx/syntax/container.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "offline/import/fbx/syntax/syntax.hpp"
#include "offline/import/text.hpp"
#include "osteon/error.hpp"

namespace osteon::fbx {
namespace {

/// Also refuses what a float cannot hold.
double checked(double number, const Node& node) {
  if (std::isnan(number) || std::abs(number) > std::numeric_limits<float>::max()) {
    throw Error(fmt::format("a number in '{}' is NaN or infinite", node.name));
  }
  return number;
}

}  // namespace

void fail_damaged(std::string_view cause) {
  throw Error(fmt::format("the file is cut short or damaged: {}", cause));
}

const Node* Node::find(std::string_view child) const {
  const auto found = std::ranges::find(children, child, &Node::name);
  return found == children.end() ? nullptr : &*found;
}

double Node::number(std::size_t index) const {
  if (index >= values.size() || !values[index].is_number()) {
    fail_damaged(fmt::format("'{}' lacks a number", name));
  }
  return checked(values[index].real, *this);
}

std::int64_t Node::integer(std::size_t index) const {
  const double real = number(index);
  return values[index].kind == Value::Kind::kInteger
             ? values[index].integer
             : static_cast<std::int64_t>(std::clamp(real, -9e18, 9e18));
}

std::string_view Node::text(std::size_t index) const {
  return index < values.size() && values[index].is_text() ? values[index].bytes : "";
}

std::vector<double> Node::unchecked_numbers() const {
  if (!values.empty() && !values[0].is_number() && !values[0].is_text()) {
    return values[0].kind == Value::Kind::kTextArray ? decode_ascii_array(values[0])
                                                     : decode_binary_array(values[0]);
  }
  std::vector<double> result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    result[i] = number(i);
  }
  return result;
}

std::vector<double> Node::numbers() const {
  std::vector<double> result = unchecked_numbers();
  for (const double value : result) {
    checked(value, *this);
  }
  return result;
}

std::vector<std::int32_t> Node::integers() const {
  const std::vector<double> reals = numbers();
  std::vector<std::int32_t> result(reals.size());
  for (std::size_t i = 0; i < reals.size(); ++i) {
    // Some exporters write -1 as an unsigned number.
    if (reals[i] < std::numeric_limits<std::int32_t>::min() ||
        reals[i] > std::numeric_limits<std::uint32_t>::max()) {
      throw Error(fmt::format("a number in '{}' is out of range", name));
    }
    result[i] = static_cast<std::int32_t>(static_cast<std::int64_t>(reals[i]));
  }
  return result;
}

std::string_view Node::text_of(std::string_view child) const {
  const Node* node = find(child);
  return node ? node->text() : "";
}

std::vector<double> Node::numbers_of(std::string_view child) const {
  const Node* node = find(child);
  return node ? node->numbers() : std::vector<double>();
}

std::vector<std::int32_t> Node::integers_of(std::string_view child) const {
  const Node* node = find(child);
  return node ? node->integers() : std::vector<std::int32_t>();
}

Document parse_document(std::span<const std::byte> bytes) {
  const std::string_view text = without_byte_order_mark(as_text(bytes));
  Document document = text.starts_with(kBinaryMagic) ? parse_binary(text) : parse_ascii(text);
  if (document.version < 6000) {
    throw Error("this FBX file is older than version 6; export it again as FBX 7");
  }
  if (!document.root.find("Objects") || !document.root.find("Connections")) {
    fail_damaged("it lacks its objects or their connections");
  }
  return document;
}

}  // namespace osteon::fbx
