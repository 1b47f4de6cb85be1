// What every benchmark program is made of. Its cases run under Google Benchmark. Within a case the
// contenders take turns, so that all meet the same load and clock speed, and each keeps its least
// time. Their ratio therefore holds on a busy machine far better than either time does.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "osteon/simd.hpp"

namespace benchmark {
class State;
}

namespace osteon::bench {

/// The processor time of the calling thread, which other programs' load barely affects.
double thread_nanoseconds();
/// For work on several threads.
double wall_nanoseconds();

/// As many calls as last a millisecond, which is a thousand times what reading the clock costs.
inline constexpr int kAutomaticCalls = 0;

/// One way to do a case's work.
struct Contender {
  std::string name;
  std::function<void()> run;
  std::size_t items = 1;            ///< In one call of `run`. Times are given for one item.
  int calls = 1;                    ///< Of `run`, in one turn.
  std::function<void()> prepare{};  ///< Runs before each turn, untimed.
};

/// A case that is running: one row of Google Benchmark's table.
class Case {
 public:
  Case(benchmark::State& state, bool check_only) : state_(state), check_only_(check_only) {}

  /// Gives each contender `rounds` turns, and returns their least nanoseconds. Reports those as the
  /// counters NAME_ns, and the second's time over the first's as `ratio`.
  std::vector<double> time(int rounds, const std::vector<Contender>& contenders,
                           const std::function<double()>& clock = thread_nanoseconds);

  /// Adds a counter.
  void report(const std::string& name, double value);
  void label(const std::string& text);
  /// Says why the case cannot run on this machine, without failing the program.
  void skip(const std::string& reason);

  /// With --check, `time` calls each contender once, and no counter is reported.
  [[nodiscard]] bool check_only() const { return check_only_; }

 private:
  benchmark::State& state_;
  bool check_only_;
};

/// Throws unless the contenders agree on `what`. A case that throws fails, and so does its program.
void require_agreement(bool agree, std::string_view what);

/// The cases of a program.
class Suite {
 public:
  explicit Suite(bool check_only) : check_only_(check_only) {}

  /// `body` sets up its contenders, times them and checks their outputs. It is called during `run`,
  /// and only if --benchmark_filter lets the case through.
  void add(const std::string& name, std::function<void(Case&)> body);

  /// Adds a line to the description of the machine, above the table.
  static void describe(const std::string& key, const std::string& text);

  /// Throws if there is no case to run, or, after the last, if any failed. `quiet` leaves standard
  /// output to the caller.
  void run(bool quiet = false);

  [[nodiscard]] bool check_only() const { return check_only_; }
  [[nodiscard]] static bool has_filter();

 private:
  bool check_only_;
  std::string failures_;
};

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The command line, less Google Benchmark's flags. Each call removes what it returns.
class Arguments {
 public:
  explicit Arguments(std::vector<std::string> words) : words_(std::move(words)) {}

  bool take_flag(std::string_view option);
  /// Both are empty if the option is absent. A list has commas between its items.
  std::string take_value(std::string_view option);
  std::vector<std::string> take_list(std::string_view option);
  /// --simd NAME, in either case, or else the best. Throws if this processor lacks it.
  Simd take_simd();
  /// All that is left. Throws a UsageError if that holds an option.
  std::vector<std::string> take_paths();

 private:
  std::vector<std::string> words_;
};

/// A program's `main`: handles --help, --check and Google Benchmark's flags, then calls `program`.
/// Returns 2 if that throws a UsageError, and 1 for any other exception.
int run_program(int argc, char** argv, std::string_view usage, void (*program)(Arguments&, Suite&));

}  // namespace osteon::bench
