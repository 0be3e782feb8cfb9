#pragma once

#include <stdexcept>

namespace rushlight {

/// What every function of the API throws. The first line of its text is the cause; a source line
/// and a traceback may follow.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Time or memory ran out. The model can still be used.
class LimitError : public Error {
 public:
  using Error::Error;
};

}  // namespace rushlight
