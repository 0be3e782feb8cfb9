#pragma once

#include "formats/pickle/pickle_writer.h"
#include "formats/zip/zip_reader.h"
#include "values/value.h"

// The files of torch.save. Tensors are read onto the CPU, wherever they were saved.
namespace rl::formats {

Value read_torch_save(const ZipReader& zip);

/// Whether `head` starts the format of PyTorch before 1.6: several pickles, then the storages.
bool is_legacy_torch_save(std::string_view head);
Value read_legacy_torch_save(const InputFile& file);

void write_torch_save(const Value& value, OutputFile& file, const TensorNotes& notes = {});

}  // namespace rl::formats
