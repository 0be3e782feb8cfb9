#pragma once

#include <random>
#include <string_view>

#include "rushlight/rushlight.h"

// Each target takes any bytes. It may throw rushlight's errors, and anything else is a finding.
namespace rushlight::fuzz {

void source(std::string_view bytes);
void schema(std::string_view bytes);
void pickle(std::string_view bytes);
void archive(std::string_view bytes);
/// What the command takes as an argument: .npy, .safetensors, torch.save, or a literal.
void input(std::string_view bytes);
/// A picture, a sound, a .npz file, JSON or a table, which is read and then written in each format.
void media_file(std::string_view bytes);
/// An input with containers and steps, whose files are a few fixed ones.
void notation(std::string_view bytes);
/// Calls of any operators, one by one and then as a program, with and without the optimizer.
void program(std::string_view bytes);

/// The records of an exported program, whose graph is the last, with one part of that in the place
/// of a like one. Empty if there is no such graph.
std::string grafted(std::string_view records, std::mt19937& random);

[[noreturn]] void report(std::string_view finding);

/// Runs `work` within the limits that a careful host would set. Returns whether it succeeded.
bool attempt(const std::function<void()>& work);

}  // namespace rushlight::fuzz
