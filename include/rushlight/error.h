#pragma once

#include <stdexcept>

#include "rushlight/export.h"

namespace rushlight {

/// What every function of the API throws. The first line of its text is the cause; a source line
/// and a traceback may follow.
class RUSHLIGHT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Time or memory ran out, or the call was interrupted. The model can still be used.
class RUSHLIGHT_API LimitError : public Error {
 public:
  using Error::Error;
};

}  // namespace rushlight
