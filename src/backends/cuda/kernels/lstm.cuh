// One step of an LSTM, with a team of threads for each unit of each sequence. A team of one finds
// the recurrent product already in `gates`. Every tensor is contiguous.

using T = Compute<Element>;

struct Arguments {
  Element* output;
  Element* next_hidden;
  Element* cell;
  const Element* hidden;
  const Element* weight;
  /// May be null.
  const Element* bias;
  /// [running, 4 * width]
  const T* gates;
  Word sequences;
  /// The first so many sequences take this step. The others keep their state.
  Word running;
  Word width;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_lstm(const Arguments a) {
  const Index width = a.width;
  const Index state = thread_number() / kTeam;
  const Index sequence = state / width;
  const bool leads = threadIdx.x % kTeam == 0;
  if (sequence >= a.running) {
    if (sequence < a.sequences && leads) a.next_hidden[state] = a.hidden[state];
    return;
  }
  T gates[4];
#pragma unroll
  for (int gate = 0; gate < 4; ++gate) {
    const Index row = gate * width + state % width;
    gates[gate] = a.gates[sequence * 4 * width + row];
    if (a.bias != nullptr) gates[gate] += widen(a.bias[row]);
    if constexpr (kTeam > 1) {
      gates[gate] += across_team<kSum, kTeam>(
          partial_dot<kTeam>(a.hidden + sequence * width, 1, a.weight + row * width, 1, width));
    }
  }
  if (!leads) return;
  const T cell =
      op::sigmoid(gates[1]) * widen(a.cell[state]) + op::sigmoid(gates[0]) * op::tanh(gates[2]);
  a.cell[state] = narrow<Element>(cell);
  a.next_hidden[state] = a.output[state] = narrow<Element>(op::sigmoid(gates[3]) * op::tanh(cell));
}
