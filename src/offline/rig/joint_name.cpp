#include "offline/rig/joint_name.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace osteon {
namespace {

using enum BodyPart;

struct Term {
  std::string_view text;
  BodyPart part;
  BodyPart second_guess = kNone;
};

// The first that fits counts, so "LeftHandThumb1" is a thumb and "ForeArm" no upper arm.
constexpr Term kTerms[] = {
    {"toe", kToes},         {"toes", kToes},
    {"ball", kToes},        {"footthumb", kToes},
    {"thumb", kThumb},      {"palm", kNone},
    {"metacarpal", kNone},  {"inhand", kNone},
    {"pinky", kLittle},     {"little", kLittle},
    {"index", kIndex},      {"middle", kMiddle},
    {"mid", kMiddle},       {"ring", kRing},
    {"finger", kIndex},     {"fingers", kIndex},
    {"fingertips", kIndex}, {"hand", kHand},
    {"fist", kHand},        {"wrist", kNone, kHand},
    {"forearm", kForearm},  {"lowerarm", kForearm},
    {"lowarm", kForearm},   {"armlower", kForearm},
    {"elbow", kForearm},    {"upperarm", kUpperArm},
    {"uparm", kUpperArm},   {"arm", kUpperArm},
    {"shldr", kUpperArm},   {"clavicle", kShoulder},
    {"collar", kShoulder},  {"shoulder", kShoulder, kUpperArm},
    {"foot", kFoot},        {"ankle", kFoot},
    {"upleg", kThigh},      {"upperleg", kThigh},
    {"legupper", kThigh},   {"thigh", kThigh},
    {"lowerleg", kShin},    {"lowleg", kShin},
    {"leglower", kShin},    {"shin", kShin},
    {"calf", kShin},        {"knee", kShin},
    {"leg", kNone, kShin},  {"hip", kHips, kThigh},
    {"hips", kHips},        {"pelvis", kHips},
    {"spine", kSpine},      {"neck", kNeck},
    {"head", kHead},
};

constexpr std::string_view kHelperWords[] = {
    "ik",     "fk",     "mch",  "vis",   "pole",  "target", "ctrl",       "ctl",     "control",
    "tweak",  "twist",  "roll", "share", "end",   "nub",    "top",        "slot",    "handslot",
    "socket", "weapon", "prop", "pad",   "armor", "armour", "corrective", "effector"};

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// "mixamorig:LeftHandIK_01" gives left, hand, ik, 01.
std::vector<std::string> words_of(std::string_view name) {
  name.remove_prefix(name.find_last_of(":|") + 1);
  std::vector<std::string> words;
  char before = ' ';
  for (std::size_t at = 0; at < name.size(); before = name[at++]) {
    const char c = name[at];
    if (!is_upper(c) && !is_lower(c) && !is_digit(c)) {
      continue;
    }
    const bool lower_follows = at + 1 < name.size() && is_lower(name[at + 1]);
    const bool continues = (is_digit(c) && is_digit(before)) ||
                           (is_lower(c) && (is_lower(before) || is_upper(before))) ||
                           (is_upper(c) && is_upper(before) && !lower_follows);
    if (!continues) {
      words.emplace_back();
    }
    words.back() += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    if (words.back() == "left" || words.back() == "right") {
      words.emplace_back();  // As in "Lefthand".
    }
  }
  std::erase(words, "");
  return words;
}

/// Whether `text` is one of the words, or two in a row.
bool has(const std::vector<std::string>& words, std::string_view text) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == text || (at > 0 && words[at - 1] + words[at] == text)) {
      return true;
    }
  }
  return false;
}

/// A Biped counts its fingers from 0, the thumb: "Finger2", "Finger21" and "Finger22" are one.
BodyPart numbered_finger(const std::vector<std::string>& words) {
  const auto finger = std::ranges::find(words, "finger");
  if (has(words, "index") || words.end() - finger < 2 || finger[1][0] > '4') {
    return kIndex;
  }
  return static_cast<BodyPart>(static_cast<int>(kThumb) + finger[1][0] - '0');
}

}  // namespace

NameMeaning meaning_of(std::string_view joint_name) {
  const std::vector<std::string> words = words_of(joint_name);
  const auto says = [&](std::string_view text) { return has(words, text); };
  NameMeaning meaning;
  if (says("left") || says("l")) {
    meaning.side = BodySide::kLeft;
  } else if (says("right") || says("r")) {
    meaning.side = BodySide::kRight;
  }
  meaning.is_deformer = says("def");
  meaning.is_helper = std::ranges::any_of(kHelperWords, says);
  const Term* term = std::ranges::find_if(kTerms, says, &Term::text);
  if (!meaning.is_helper && term != std::end(kTerms)) {
    meaning.part = term->part == kIndex ? numbered_finger(words) : term->part;
    meaning.second_guess = term->second_guess;
  }
  return meaning;
}

}  // namespace osteon
