#include <algorithm>
#include <chrono>

#include "cli/accuracy.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "media/results.h"
#include "rushlight/inspection.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint64_t kFewestCalls = 3;
constexpr double kSecondsBetweenShows = 0.25;
constexpr size_t kMostSamples = size_t{1} << 18;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The times of calls. A long run keeps an evenly spaced share of them.
class Samples {
 public:
  void add(double seconds) {
    if (count_ == 0) first_ = seconds;
    least_ = std::min(least_, seconds);
    total_ += seconds;
    if (count_++ % stride_ != 0) return;
    if (kept_.size() == kMostSamples) {
      for (size_t i = 0; i < kMostSamples / 2; ++i) kept_[i] = kept_[2 * i];
      kept_.resize(kMostSamples / 2);
      stride_ *= 2;
    }
    kept_.push_back(seconds);
  }

  uint64_t count() const { return count_; }
  double total() const { return total_; }
  double first() const { return first_; }
  double least() const { return least_; }
  double quantile(double share) const {
    std::vector<double> sorted = kept_;
    const auto at = sorted.begin() + static_cast<ptrdiff_t>(share * sorted.size());
    std::nth_element(sorted.begin(), at, sorted.end());
    return *at;
  }

 private:
  std::vector<double> kept_;
  uint64_t count_ = 0;
  uint64_t stride_ = 1;
  double total_ = 0;
  double first_ = 0;
  double least_ = INFINITY;
};

struct Timings {
  double load = 0;
  /// With compiling and optimizing.
  double first = 0;
  Samples warm;
  std::optional<Profile> profile;
};

/// The time limit holds for each step on its own.
template <typename Step>
double timed(const Invocation& invocation, const Step& step) {
  const TimeLimit limit(invocation.timeout);
  const Clock::time_point start = Clock::now();
  step();
  return seconds_since(start);
}

Timings measure(const Invocation& invocation, Accuracy& accuracy) {
  Timings timings;
  Progress progress;
  const Model* model = nullptr;
  timings.load = timed(invocation, [&] { model = &load_model(invocation); });
  std::optional<Method> method;
  const double compiling = timed(invocation, [&] { method = model->method(invocation.entry); });
  const Inputs inputs = inputs_or_samples(invocation, *model);
  Value result;
  progress.show("first call");
  timings.first = compiling + timed(invocation, [&] {
                    result = method->call(inputs.arguments, inputs.keywords);
                  });
  accuracy.keep(result);
  double next_shown = 0;
  while (timings.warm.count() < kFewestCalls || timings.warm.total() < invocation.seconds) {
    timings.warm.add(timed(invocation, [&] {
      result = {};
      result = method->call(inputs.arguments, inputs.keywords);
    }));
    if (timings.warm.total() < next_shown) continue;
    next_shown = timings.warm.total() + kSecondsBetweenShows;
    progress.show(fmt::format("timing: {:.1f} of {:g} s, {} calls", timings.warm.total(),
                              invocation.seconds, format_count(timings.warm.count())));
  }
  if (invocation.profile || invocation.trace_file) {
    progress.show("profiling");
    const TimeLimit limit(invocation.timeout > 0 ? 2 * invocation.timeout + invocation.seconds : 0);
    timings.profile = profile(*method, {invocation.seconds, invocation.trace_file},
                              inputs.arguments, inputs.keywords);
  }
  timed(invocation, [&] { accuracy.compare(); });
  if (invocation.output) {
    media::write_result(after_steps(result, invocation), *invocation.output, invocation.rate);
  }
  return timings;
}

double total_of(const std::vector<OperatorTime>& operators) {
  double total = std::numeric_limits<double>::min();
  for (const OperatorTime& row : operators) total += row.seconds;
  return total;
}

/// In billions a second.
double rate(double amount, const OperatorTime& row) {
  return row.seconds > 0 ? amount / row.seconds / 1e9 : 0;
}

Json rows_as_json(const std::vector<OperatorTime>& rows) {
  Json entries = Json::array();
  const double total = total_of(rows);
  for (const OperatorTime& row : rows) {
    Json& entry = entries.emplace_back();
    entry["operator"] = row.name;
    if (!row.line.empty()) entry["line"] = row.line;
    entry["runs"] = row.runs;
    entry["ms"] = row.seconds * 1e3;
    entry["share"] = row.seconds / total;
    entry["gflops"] = rate(row.operations, row);
    entry["gb_per_s"] = rate(row.bytes, row);
  }
  return entries;
}

void print_rows(const std::vector<OperatorTime>& rows, size_t most, std::string_view title) {
  const auto shown = [](double value) { return value > 0 ? fmt::format("{:.1f}", value) : ""; };
  print("\n{:>6}  {:>9}  {:>6}  {:>7}  {:>6}  {}\n", "share", "time", "runs", "GFLOP/s", "GB/s",
        title);
  const double total = total_of(rows);
  for (const OperatorTime& row : std::span(rows).first(std::min(most, rows.size()))) {
    print("{:>5.1f}%  {:>9}  {:>6g}  {:>7}  {:>6}  {}{}{}\n", 100 * row.seconds / total,
          format_seconds(row.seconds), row.runs, shown(rate(row.operations, row)),
          shown(rate(row.bytes, row)), row.line, row.line.empty() ? "" : "  ", row.name);
  }
}

void print_as_json(const Timings& timings, const Accuracy& accuracy) {
  Json report;
  report["load_ms"] = timings.load * 1e3;
  report["first_ms"] = timings.first * 1e3;
  report["second_ms"] = timings.warm.first() * 1e3;
  report["median_ms"] = timings.warm.quantile(0.5) * 1e3;
  report["min_ms"] = timings.warm.least() * 1e3;
  report["p90_ms"] = timings.warm.quantile(0.9) * 1e3;
  report["p99_ms"] = timings.warm.quantile(0.99) * 1e3;
  report["p999_ms"] = timings.warm.quantile(0.999) * 1e3;
  report["calls"] = timings.warm.count();
  report["threads"] = thread_count();
  report["instruction_set"] = instruction_set();
  accuracy.add_to(report);
  if (timings.profile) {
    report["profile"] = rows_as_json(timings.profile->operators);
    report["lines"] = rows_as_json(timings.profile->lines);
    report["kernels"] = rows_as_json(timings.profile->kernels);
  }
  print_json(report);
}

void print_as_text(const Timings& timings, const Accuracy& accuracy, Precision precision) {
  print("load        {:>9}\n", format_seconds(timings.load));
  print("first call  {:>9}   with compiling\n", format_seconds(timings.first));
  print("median      {:>9}   of {} calls; least {}, 90th percentile {}, 99th {}, 99.9th {}\n",
        format_seconds(timings.warm.quantile(0.5)), format_count(timings.warm.count()),
        format_seconds(timings.warm.least()), format_seconds(timings.warm.quantile(0.9)),
        format_seconds(timings.warm.quantile(0.99)), format_seconds(timings.warm.quantile(0.999)));
  print("threads     {:>9}   with {} kernels\n", thread_count(), instruction_set());
  if (const std::string text = accuracy.as_text(); !text.empty())
    print("precision {:>11}   {}\n", precision.name(), text);
  if (!timings.profile) return;
  print_rows(timings.profile->operators, SIZE_MAX, "operator, for each call");
  print_rows(timings.profile->lines, 20, "the most costly lines");
  print_rows(timings.profile->kernels, 20, "the most costly kernels");
}

}  // namespace

void bench_command(const Invocation& invocation) {
  Accuracy accuracy(invocation);
  const Timings timings = measure(invocation, accuracy);
  invocation.json ? print_as_json(timings, accuracy)
                  : print_as_text(timings, accuracy, invocation.load.precision);
}

}  // namespace rushlight::cli
