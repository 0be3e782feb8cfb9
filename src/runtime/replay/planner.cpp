#include "runtime/replay/planner.h"

#include <algorithm>

#include "prims/transfer.h"

namespace rl::runtime {
namespace {

using Mode = plan::Recorder::Mode;
using vm::Instruction;

constexpr size_t kMostStretchesAtASite = 8;
constexpr size_t kMostKeptTasks = 1 << 17;
/// In replays.
constexpr int kCostOfFollowing = 4;
constexpr int kMostCredit = kMostStretchesAtASite * kCostOfFollowing;
constexpr uint32_t kMostPatience = 64;
/// A number that has changed so often in a row is a knob or a counter.
constexpr int kMostChangesOfNumber = 3;

}  // namespace

Planner::Planner(const vm::Program& program, Span<Mark> marks, plan::Recorder::Listener* listener)
    : code_(program.code()),
      marks_(marks.begin(), marks.end()),
      sites_(marks.size()),
      recorder_(listener),
      writer_(program, recorder_) {}

// After an error that nothing wound up, no attribute may be left with a tensor that was never
// computed.
Planner::~Planner() { writer_.undo_attributes(); }

const Instruction* Planner::attend(const Instruction* next, Value* registers) {
  const size_t position = next - code_;
  if (state_ == State::kFollowing && recorder_.mode() != Mode::kForReplay) {
    if (recorder_.mode() == Mode::kClosed) learn_barrier(last_followed_);
    if (recorder_.has_overflowed()) learn_barrier(writer_.last_loop());
    if (recorder_.has_kept_commitment()) {
      for (const Instruction* setter : writer_.setters()) learn_barrier(setter);
    }
    state_ = State::kRecording;
  }
  if (state_ != State::kBetween && recorder_.mode() == Mode::kClosed) {
    writer_.clear();
    state_ = State::kBetween;
  }
  if (marks_[position] == Mark::kBarrier) {
    if (state_ != State::kBetween) end_stretch(*next, registers);
    if (next->opcode == vm::Opcode::kReturn) recorder_.arenas().trim();
    return next;
  }
  if (state_ == State::kBetween) {
    if (!sites_[position]) (sites_[position] = std::make_unique<Site>())->credit = kMostCredit;
    site_ = sites_[position].get();
    if (const Stretch* stretch = find_stretch(*site_, registers)) {
      const Instruction* const end = stretch->end;
      replay(*stretch, registers);
      return attend(end, registers);
    }
    if (marks_[position] == Mark::kBarrier) return next;
    state_ = is_worth_following(*site_) ? State::kFollowing : State::kRecording;
    recorder_.open(state_ == State::kFollowing ? Mode::kForReplay : Mode::kOnce);
    if (state_ == State::kFollowing) writer_.begin();
  }
  if (state_ == State::kFollowing) {
    last_followed_ = next;
    switch (writer_.observe(*next, registers)) {
      case StretchWriter::Verdict::kGoOn: return next;
      case StretchWriter::Verdict::kBarrier:
        learn_barrier(next);
        end_stretch(*next, registers);
        return next;
      case StretchWriter::Verdict::kGiveUp: stop_following();
    }
  }
  if (marks_[position] == Mark::kEffect) recorder_.flush();
  return next;
}

void Planner::stop_following() {
  recorder_.give_up_replay();
  state_ = State::kRecording;
}

void Planner::learn_barrier(plan::Origin instruction) {
  if (instruction == nullptr) return;
  Mark& mark = marks_[static_cast<const Instruction*>(instruction) - code_];
  // The next try will differ, so this one is not held against the site.
  if (std::exchange(mark, Mark::kBarrier) != Mark::kBarrier)
    site_->credit = std::min(site_->credit + kCostOfFollowing, kMostCredit);
}

const Stretch* Planner::find_stretch(Site& site, const Value* registers) {
  if (site.kept.empty()) return nullptr;
  const uint64_t changes = frozen_changes();
  const bool has_grad = prims::call_state().grad_enabled;
  SmallVector<plan::Origin, 4> readers;
  for (size_t i = 0; i < site.kept.size(); ++i) {
    Stretch& stretch = *site.kept[i];
    if (std::exchange(stretch.checked_at, changes) != changes && !stretch.plan->is_current()) {
      kept_tasks_ -= stretch.plan->size();
      site.kept.erase_at(i--);
      continue;
    }
    if (stretch.starts_with_grad != has_grad) continue;
    if (stretch.conditions.match(registers, match_)) {
      std::rotate(site.kept.begin(), site.kept.begin() + i, site.kept.begin() + i + 1);
      site.credit = std::min(site.credit + 1, kMostCredit);
      site.changes_of_number = 0;
      site.patience = 0;
      return &stretch;
    }
    if (readers.empty()) readers = match_.readers_of_other_numbers;
  }
  site.changes_of_number = readers.empty() ? 0 : site.changes_of_number + 1;
  if (site.changes_of_number > kMostChangesOfNumber) {
    // What reads them is interpreted from now on, and the rest keeps its plans.
    for (const plan::Origin reader : readers) learn_barrier(reader);
    for (const std::unique_ptr<Stretch>& stretch : site.kept) kept_tasks_ -= stretch->plan->size();
    site.kept.clear();
    site.changes_of_number = 0;
  }
  return nullptr;
}

bool Planner::is_worth_following(Site& site) const {
  if (recorder_.listener() != nullptr) return true;
  if (site.credit >= kCostOfFollowing) {
    site.credit -= kCostOfFollowing;
    return true;
  }
  if (site.wait-- > 0) return false;
  site.wait = site.patience = std::min(2 * site.patience + 1, kMostPatience);
  return true;
}

void Planner::replay(const Stretch& stretch, Value* registers) {
  stretch.recipes.make(match_, made_);
  SmallVector<std::byte*, 16> ports;
  for (const auto& [storage, shift] : match_.inputs) {
    if (stretch.writes_input[ports.size()]) {
      prims::prepare_to_write(*storage);
      storage->note_write();
    }
    const uintptr_t port = reinterpret_cast<uintptr_t>(storage->data()) + shift;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): with a negative shift it lies before the storage
    ports.push_back(reinterpret_cast<std::byte*>(port));
  }
  for (const Ref<Storage>& storage : made_.storages) ports.push_back(storage->data());
  plan::Plan::Failure failure;
  try {
    stretch.plan->run(ports, recorder_.arenas(), recorder_.listener(), failure);
  } catch (...) {
    failed_in_replay_ = failure.origin;
    throw;
  }
  // Each object is found first, since setting one attribute may let go of another's.
  SmallVector<Value, 4> objects;
  for (const Stretch::AttributeWrite& write : stretch.attributes)
    objects.push_back(*match_.values[write.object]);
  for (size_t i = 0; i < objects.size(); ++i) {
    const Stretch::AttributeWrite& write = stretch.attributes[i];
    objects[i].as<Object>().exchange(write.slot, made_.values[write.recipe]);
  }
  for (const auto& [number, recipe] : stretch.registers)
    registers[number] = recipe == plan::kNone ? Value() : made_.values[recipe];
  made_.values.clear();
  made_.storages.clear();
  prims::call_state().grad_enabled = stretch.ends_with_grad;
}

void Planner::end_stretch(const Instruction& end, const Value* registers) {
  std::unique_ptr<Stretch> stretch;
  if (state_ == State::kFollowing) {
    for (const Instruction* context : writer_.open_contexts()) learn_barrier(context);
    stretch = writer_.finish(end, registers);
  }
  if (!stretch) recorder_.give_up_replay();
  state_ = State::kBetween;
  std::unique_ptr<plan::KeptPlan> plan = recorder_.finish();
  writer_.clear();
  if (!stretch || !plan) return;
  stretch->plan = std::move(plan);
  keep(std::move(stretch));
}

void Planner::keep(std::unique_ptr<Stretch> stretch) {
  if (kept_tasks_ > kMostKeptTasks) {
    for (const std::unique_ptr<Site>& site : sites_) {
      if (site) site->kept.clear();
    }
    kept_tasks_ = 0;
  }
  if (site_->kept.size() == kMostStretchesAtASite) {
    kept_tasks_ -= site_->kept.back()->plan->size();
    site_->kept.pop_back();
  }
  kept_tasks_ += stretch->plan->size();
  site_->kept.insert_at(0, std::move(stretch));
}

void Planner::wind_up() {
  recorder_.give_up_replay();
  state_ = State::kBetween;
  try {
    if (recorder_.failure() == nullptr) recorder_.finish();
  } catch (...) {
    writer_.undo_attributes();
    throw;
  }
  writer_.undo_attributes();
  writer_.clear();
}

const Instruction* Planner::failed_instruction() const {
  const plan::Plan::Failure* failure = recorder_.failure();
  return static_cast<const Instruction*>(failure != nullptr ? failure->origin : failed_in_replay_);
}

}  // namespace rl::runtime
