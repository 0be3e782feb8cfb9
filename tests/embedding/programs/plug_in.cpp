#include <rushlight/rushlight.h>

/// Returns the thread count of the copy of rushlight that this holds, after setting it.
extern "C" int plug_in_threads(int count) {
  if (count > 0) rushlight::set_thread_count(count);
  return rushlight::thread_count();
}
