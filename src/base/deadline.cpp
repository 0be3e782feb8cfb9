#include "base/deadline.h"

#include "base/activity.h"
#include "base/error.h"
#include "base/platform/platform.h"

namespace rl {
namespace {

constexpr double kPollSeconds = 0.1;
/// Reading the clock costs as much as a scalar operator, and a poll need not be punctual.
constexpr uint32_t kChecksPerReading = 8;

/// In one variable, since a shared library pays for each that it looks up.
struct Watch {
  const Deadline* nearest;
  StopPoll* poll;
  uint32_t checks;
};

constinit thread_local Watch watch{};

}  // namespace

Deadline::Deadline(double seconds) : outer_(watch.nearest), seconds_(seconds) {
  if (seconds <= 0) return;
  end_ = platform::coarse_seconds() + seconds;
  if (outer_ == nullptr || end_ < outer_->end_) watch.nearest = this;
}

Deadline::~Deadline() { watch.nearest = outer_; }

bool Deadline::is_set() { return watch.nearest != nullptr || watch.poll != nullptr; }

bool Deadline::has_time_limit() { return watch.nearest != nullptr; }

void Deadline::check() {
  auto& [nearest, innermost, checks] = watch;
  if (nearest == nullptr && (innermost == nullptr || ++checks % kChecksPerReading != 0)) return;
  const double time = platform::coarse_seconds();
  if (nearest != nullptr && time > nearest->end_) {
    throw LimitError(fmt::format("timeout: the time limit of {} s has passed", nearest->seconds_));
  }
  for (StopPoll* poll = innermost; poll != nullptr; poll = poll->outer_) {
    if (poll->next_ == 0) poll->next_ = time + kPollSeconds;
    if (!poll->has_stopped_ && time > poll->next_) {
      poll->next_ = time + kPollSeconds;
      const ActivityScope asking(Activity::kInHost);
      poll->has_stopped_ = poll->should_stop_();
    }
    if (poll->has_stopped_) throw LimitError("the call was interrupted");
  }
}

StopPoll::StopPoll(FunctionRef<bool()> should_stop)
    : outer_(std::exchange(watch.poll, this)), should_stop_(should_stop), next_(0) {}

StopPoll::~StopPoll() { watch.poll = outer_; }

}  // namespace rl
