#include "base/platform/platform.h"
#include "base/platform/windows/win32.h"

// After <windows.h>.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <cstdio>
#include <cstdlib>

namespace rl::platform {
namespace {

/// The console outlives the command.
const UINT consoles_code_page = GetConsoleOutputCP();

BOOL WINAPI restore_console(DWORD) {
  SetConsoleOutputCP(consoles_code_page);
  return FALSE;
}

}  // namespace

// The arguments of `main` have lost what the system's code page lacks.
std::vector<std::string> start_command(int, char**) {
  SetConsoleOutputCP(CP_UTF8);
  SetConsoleCtrlHandler(restore_console, TRUE);
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 0; i < count; ++i) arguments.push_back(to_utf8(wide[i]));
  LocalFree(wide);
  return arguments;
}

void end_command(int status) {
  std::fflush(stderr);
  restore_console(0);
  // Unlike an exit, this runs no code after it has stopped the workers, whatever locks they held.
  TerminateProcess(GetCurrentProcess(), status);
  std::_Exit(status);
}

bool errors_go_to_terminal() {
  const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) &&
         SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int silence_output() {
  std::fflush(stdout);
  const int kept = _dup(_fileno(stdout));
  if (const int nowhere = kept >= 0 ? _open("NUL", _O_WRONLY) : -1; nowhere >= 0) {
    _dup2(nowhere, _fileno(stdout));
    _close(nowhere);
  }
  return kept;
}

void restore_output(int kept) {
  if (kept < 0) return;
  _dup2(kept, _fileno(stdout));
  _close(kept);
}

}  // namespace rl::platform
