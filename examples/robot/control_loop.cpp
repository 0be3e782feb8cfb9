// Drives twelve simulated joints with a policy that maps 48 observations to 12 joint targets.
//
//   control_loop policy.pt

#include <rushlight/rushlight.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

namespace {

constexpr int kJoints = 12;
constexpr int kSteps = 200;
constexpr float kPeriod = 0.02F;

using Joints = std::array<float, kJoints>;

/// As the policy reads it.
struct Observation {
  /// The body's velocities, gravity, and the command: walk forwards.
  Joints body = {0, 0, 0, 0, 0, 0, 0, 0, -1, 0.5F, 0, 0};
  Joints angles = {};
  Joints speeds = {};
  Joints last_action = {};
};

/// Stands in for the robot: each joint is a spring and a damper.
void move_joints(Observation& state) {
  for (int i = 0; i < kJoints; ++i) {
    const float torque = 20 * (state.last_action[i] - state.angles[i]) - 4 * state.speeds[i];
    state.speeds[i] += kPeriod * torque;
    state.angles[i] += kPeriod * state.speeds[i];
  }
}

void control(const char* path) {
  // A control loop wants its one core, and no worker threads.
  rushlight::set_thread_count(1);
  Observation state;
  const rushlight::Method policy = rushlight::Model::load(path).method("forward");
  const auto input = rushlight::Tensor::wrap(&state, rushlight::DType::kFloat32, {1, 4 * kJoints});

  // The first call compiles the policy. A real robot would make it before it is under way.
  std::chrono::duration<double, std::micro> slowest{};
  for (int step = 0; step < kSteps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    policy.call({input}).as_tensor().read(state.last_action.data(), sizeof(Joints));
    if (step > 0)
      slowest = std::max<decltype(slowest)>(slowest, std::chrono::steady_clock::now() - start);
    move_joints(state);
  }
  std::printf("angles:");
  for (const float angle : state.angles) std::printf(" %.5f", angle);
  std::printf("\nslowest step: %.1f us\n", slowest.count());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fprintf(stderr, "usage: %s policy.pt\n", argv[0]);
    return 2;
  }
  try {
    control(argv[1]);
  } catch (const rushlight::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
  return 0;
}
