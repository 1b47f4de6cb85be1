#include "viewer/window/reloader.hpp"

#include <gtest/gtest.h>

#include <future>

#include "support/scratch.hpp"

namespace osteon::viewer {
namespace {

using TextReloader = Reloader<std::string>;

/// A stand-in for a model: one word. "bad" fails, and "link" stands for the word in side.txt.
std::string load_word(const std::filesystem::path& path, FileWatch& watch) {
  std::string word;
  std::ifstream(path) >> word;
  if (word.empty() || word == "bad") {
    throw Error(path.filename().string() + " is bad");
  }
  if (word != "link") {
    return word;
  }
  const std::filesystem::path side = path.parent_path() / "side.txt";
  word = load_word(side, watch);
  watch.add(side);
  return word;
}

class Reloading : public testing::Test {
 protected:
  /// In one step, so that the reloader never finds half a file.
  std::filesystem::path save(const char* name, std::string_view word) const {
    std::filesystem::rename(folder_.write("new", word), folder_.path() / name);
    return folder_.path() / name;
  }

  std::string next_outcome() {
    reloader_.wait();
    const TextReloader::News news = reloader_.take_news();
    return news.loaded.value_or("") + news.error;
  }

  test::ScratchFolder folder_;
  TextReloader reloader_{load_word, std::chrono::milliseconds(1)};
};

TEST_F(Reloading, FollowsAFileThroughBreakingAndMending) {
  reloader_.open(save("a", "first"));
  EXPECT_EQ(next_outcome(), "first");
  save("a", "bad");
  EXPECT_EQ(next_outcome(), "a is bad");
  save("a", "mended");
  EXPECT_EQ(next_outcome(), "mended");
  std::filesystem::remove(folder_.path() / "a");
  EXPECT_EQ(next_outcome(), "a is bad");
}

TEST_F(Reloading, KeepsWatchingTheShownFileAfterABadDrop) {
  reloader_.open(save("a", "first"));
  EXPECT_EQ(next_outcome(), "first");
  reloader_.open(save("b", "bad"));
  EXPECT_EQ(next_outcome(), "b is bad");
  save("a", "second");
  EXPECT_EQ(next_outcome(), "second");
}

TEST_F(Reloading, KeepsWatchingASideFileThatBroke) {
  save("side.txt", "first");
  reloader_.open(save("a", "link"));
  EXPECT_EQ(next_outcome(), "first");
  save("side.txt", "bad");
  EXPECT_EQ(next_outcome(), "side.txt is bad");
  save("side.txt", "mended");
  EXPECT_EQ(next_outcome(), "mended");
}

TEST(Reloader, NeverMakesItsCallerWaitForALoad) {
  std::promise<void> begun;
  std::promise<std::string> finish;
  TextReloader reloader([&](const std::filesystem::path& /*path*/, FileWatch& /*watch*/) {
    begun.set_value();
    return finish.get_future().get();
  });
  reloader.open("slow");
  begun.get_future().wait();
  EXPECT_EQ(reloader.take_news().loading, "slow");
  finish.set_value("done");
  reloader.wait();
  const TextReloader::News news = reloader.take_news();
  EXPECT_EQ(news.loaded, "done");
  EXPECT_EQ(news.loading, "");
}

TEST(FileWatch, WaitsUntilAFileStopsGrowing) {
  const test::ScratchFolder folder;
  FileWatch watch;
  watch.add(folder.write("a", "1"));
  EXPECT_FALSE(watch.poll());
  for (const char* part : {"12", "123"}) {
    folder.write("a", part);
    EXPECT_FALSE(watch.poll());
  }
  EXPECT_TRUE(watch.poll());
  watch.restart();
  EXPECT_FALSE(watch.poll());
}

}  // namespace
}  // namespace osteon::viewer
