#pragma once

#include <string_view>

namespace rl::cpu {

/// Registers the CPU backend, with the best kernels that the machine and RUSHLIGHT_ISA allow.
/// Throws if that variable names no instruction set.
void install();

/// The instruction set in use: "avx512", "avx2" or "baseline".
std::string_view instruction_set();

}  // namespace rl::cpu
