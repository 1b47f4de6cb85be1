#include "cli/folder.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "common/console.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"
#include "osteon/error.hpp"

namespace osteon::cli {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> find_models(const fs::path& folder) {
  std::set<fs::path> models;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code unreadable;
    if (entry.path().filename().string().starts_with('.')) {
      continue;
    }
    if (!entry.is_directory(unreadable)) {
      if (is_model(entry.path())) {
        models.insert(entry.path());
      }
    } else if (!entry.is_symlink(unreadable)) {
      models.merge(find_models(entry.path()));
    }
  }
  if (error) {
    print_warning(folder.string() + ": cannot list the folder: " + error.message());
  }
  return models;
}

}  // namespace

std::vector<Job> plan_folder(const fs::path& folder, const fs::path& output_folder) {
  const std::set<fs::path> models = find_models(folder);
  if (models.empty()) {
    throw Error(folder.string() + ": this is a folder with no model in it");
  }
  std::map<std::string, int> namesakes;
  for (fs::path model : models) {
    ++namesakes[lower_case(model.replace_extension())];
  }
  std::set<std::string> taken;
  std::vector<Job> jobs;
  jobs.reserve(models.size());
  for (const fs::path& model : models) {
    fs::path stem = output_folder / model.lexically_relative(folder);
    if (namesakes[lower_case(fs::path(model).replace_extension())] == 1) {
      stem.replace_extension();
    }
    fs::path output = stem.string() + ".osteon";
    for (int number = 2; !taken.insert(lower_case(output)).second; ++number) {
      output = stem.string() + '-' + std::to_string(number) + ".osteon";
    }
    jobs.push_back({model, output});
  }
  return jobs;
}

void convert_all(const std::function<void(Job&)>& convert, std::uint32_t thread_count,
                 std::vector<Job>& jobs) {
  const std::ptrdiff_t count = std::ssize(jobs);
  [[maybe_unused]] const auto threads = static_cast<int>(std::clamp<std::ptrdiff_t>(
      thread_count > 0 ? thread_count : std::thread::hardware_concurrency(), 1, count));
  std::mutex progress_mutex;
  std::size_t done = 0;
  show_progress(done, jobs.size());
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(threads)
#endif
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    try {
      convert(jobs[index]);
    } catch (const std::exception& error) {
      jobs[index].failure = error.what();
      print_error(error.what());
    }
    const std::scoped_lock lock(progress_mutex);
    show_progress(++done, jobs.size());
  }
}

std::set<std::string> names_absent_from_all(const std::vector<Job>& jobs) {
  const auto first = std::ranges::find(jobs, "", &Job::failure);
  std::set<std::string> names = first != jobs.end() ? first->absent_names : std::set<std::string>();
  for (const Job& job : jobs) {
    std::erase_if(names, [&](const std::string& name) {
      return job.failure.empty() && !job.absent_names.contains(name);
    });
  }
  return names;
}

}  // namespace osteon::cli
