#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "execution.h"
#include "machine.h"

// Compiles a kernel's source for the host, as a shared object.
namespace stand_in {
namespace {

constexpr Status kInvalidOption = 5;
constexpr Status kCompilationFailed = 6;
constexpr int kArchitectures[] = {75, 80, 86, 89, 90};

// A misaligned access or an index past an array's end traps.
constexpr const char* kCompile =
    "'" STAND_IN_COMPILER
    "' -std=c++17 -O1 -w -pipe -shared -fPIC -nostdlib -fvisibility=hidden "
    "-fno-exceptions -fno-strict-aliasing -ffp-contract=off -fsanitize=alignment,bounds "
    "-fsanitize-undefined-trap-on-error -o kernel.so kernel.cpp 2> log";

struct Program {
  std::string source;
  std::string log;
  std::string image;
  bool is_native = false;
};

Program& program_of(Handle handle) { return *static_cast<Program*>(handle); }

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// From `__launch_bounds__(...) name(const Type ...`.
std::string entry_for(const std::string& source) {
  std::string signature =
      source.substr(source.find(')', source.rfind("__launch_bounds__")) + 1, 99);
  std::replace(signature.begin(), signature.end(), '(', ' ');
  std::string name;
  std::string type;
  std::istringstream(signature) >> name >> type >> type;
  return "STAND_IN_ENTRY(" + name + ", " + type + ")\n";
}

}  // namespace

extern "C" {

const char* nvrtcGetErrorString(Status) { return "the stand-in refuses"; }

Status nvrtcGetNumSupportedArchs(int* count) {
  *count = std::size(kArchitectures);
  return 0;
}

Status nvrtcGetSupportedArchs(int* architectures) {
  std::copy(std::begin(kArchitectures), std::end(kArchitectures), architectures);
  return 0;
}

Status nvrtcCreateProgram(Handle* program, const char* source, const char*, int headers,
                          const char* const*, const char* const*) {
  require(headers == 0, "headers are not modelled");
  *program = new Program{source};
  return 0;
}

Status nvrtcDestroyProgram(Handle* program) {
  delete &program_of(*program);
  return 0;
}

Status nvrtcCompileProgram(Handle handle, int count, const char* const* options) {
  Program& program = program_of(handle);
  const std::vector<std::string> given(options, options + count);
  const auto targets = [&](const std::string& kind) {
    return std::any_of(std::begin(kArchitectures), std::end(kArchitectures), [&](int each) {
      return std::count(given.begin(), given.end(),
                        "--gpu-architecture=" + kind + std::to_string(each));
    });
  };
  program.is_native = targets("sm_");
  if (!program.is_native && !targets("compute_")) return kInvalidOption;
  log_event("compile");

  std::string name = std::filesystem::temp_directory_path() / "stand-in-XXXXXX";
  require(mkdtemp(name.data()) != nullptr, "there is no temporary folder");
  const std::filesystem::path folder = name;
  std::ofstream(folder / "kernel.cpp")
      << embedded_text("builtins") << program.source << entry_for(program.source);
  const int status = std::system(("cd '" + name + "' && " + kCompile).c_str());
  program.log = contents_of(folder / "log");
  const std::string library = contents_of(folder / "kernel.so");
  std::filesystem::remove_all(folder);
  const ImageHeader header{.bytes = library.size()};
  program.image = std::string(reinterpret_cast<const char*>(&header), sizeof(header)) + library;
  return status == 0 ? 0 : kCompilationFailed;
}

Status nvrtcGetProgramLogSize(Handle program, size_t* size) {
  *size = program_of(program).log.size() + 1;
  return 0;
}

Status nvrtcGetProgramLog(Handle program, char* log) {
  std::memcpy(log, program_of(program).log.c_str(), program_of(program).log.size() + 1);
  return 0;
}

Status nvrtcGetPTXSize(Handle program, size_t* size) {
  *size = program_of(program).image.size();
  return 0;
}

Status nvrtcGetPTX(Handle program, char* image) {
  program_of(program).image.copy(image, std::string::npos);
  return 0;
}

Status nvrtcGetCUBINSize(Handle program, size_t* size) {
  require(program_of(program).is_native, "a virtual architecture gives no machine code");
  return nvrtcGetPTXSize(program, size);
}

Status nvrtcGetCUBIN(Handle program, char* image) { return nvrtcGetPTX(program, image); }

}  // extern "C"

}  // namespace stand_in
