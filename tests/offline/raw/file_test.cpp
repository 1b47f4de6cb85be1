#include "osteon/file.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "support/scratch.hpp"

namespace osteon::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::ptrdiff_t count_entries(const ScratchFolder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

TEST(File, ReplacesALongerFileAndLeavesNothingElse) {
  const ScratchFolder folder;
  const auto path = folder.write("out.osteon", "the old and longer content");
  const std::vector bytes{std::byte{0}, std::byte{'\n'}, std::byte{0xff}};
  write_file(path, bytes);
  const Buffer content = read_file(path);
  EXPECT_TRUE(std::ranges::equal(content.bytes(), bytes));
  EXPECT_EQ(count_entries(folder), 1);
}

TEST(File, IsWrittenThroughLinksEvenToAFileThatIsNotThereYet) {
  const ScratchFolder folder;
  std::filesystem::create_symlink("second", folder.path() / "first");
  std::filesystem::create_symlink("shipped", folder.path() / "second");
  for (const std::size_t size : {3U, 5U}) {
    write_file(folder.path() / "first", std::vector<std::byte>(size));
    EXPECT_EQ(file_size(folder.path() / "shipped"), size);
  }
  EXPECT_TRUE(is_symlink(folder.path() / "first"));
}

TEST(File, ReadsAnEmptyFile) {
  const ScratchFolder folder;
  const Buffer content = read_file(folder.write("empty", ""));
  EXPECT_TRUE(content.bytes().empty());
}

TEST(File, ReadErrorsNameTheFileAndTheCause) {
  const ScratchFolder folder;
  const auto missing = folder.path() / "missing";
  EXPECT_THAT(error_from([&] { read_file(missing); }),
              AllOf(StartsWith(missing.string()), HasSubstr("does not exist")));
  EXPECT_THAT(error_from([&] { read_file(folder.path()); }), HasSubstr("is a folder"));
}

TEST(File, AFailedWriteLeavesNoTemporaryFile) {
  const ScratchFolder folder;
  const auto taken = folder.write("taken/file", "x").parent_path();
  for (const auto& path : {taken, folder.path() / "missing" / "out"}) {
    EXPECT_THAT(error_from([&] { write_file(path, {}); }),
                AllOf(StartsWith(path.string()), HasSubstr("cannot write")));
  }
  EXPECT_EQ(count_entries(folder), 1);
}

}  // namespace
}  // namespace osteon::test
