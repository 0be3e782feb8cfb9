#pragma once

#include <string>

#include "formats/identify.h"
#include "media/codecs/csv.h"

namespace rushlight::media {

/// What passes from one step to the next. A file stays as it is stored for as long as it can, so
/// that a picture is resized in its own levels and a table keeps its digits.
struct Data {
  enum class Form : uint8_t {
    /// Finished.
    kValue,
    /// [channels, height, width], in the file's own levels and channels.
    kPicture,
    /// The samples of a `Sound`.
    kSound,
    /// The text of a table or of labels.
    kText,
    kJson,
    /// The dict of a .npz file.
    kArrays,
    /// A list, in `items`, of which some are not finished.
    kSeveral,
  };

  /// What a method is given. Without a dtype, pictures, sounds and tables are float32.
  Value finished(std::optional<DType> dtype = {}) const;
  /// The file's own contents: integers, strings, lists.
  Value raw() const;
  /// Throws unless it finishes as one.
  Tensor tensor() const;

  Value value;
  Form form = Form::kValue;
  /// For errors that are found late.
  std::string path = {};
  /// Of a picture: how many it is to have.
  int64_t channels = 3;
  /// Of a sound, and of what steps have made of it.
  int64_t rate = 0;
  CsvOptions table = {};
  std::vector<Data> items = {};
};

/// Any file that the command takes as an input.
Data read_data(const std::string& path);
/// `path` tells only the kinds of text apart.
Data read_data(const rl::formats::IdentifiedFile& input, const std::string& path);

/// A picture's levels in as many channels as it is to have.
Tensor picture_levels(const Data& picture);

}  // namespace rushlight::media
