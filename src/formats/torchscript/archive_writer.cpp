#include "formats/torchscript/archive_writer.h"

namespace rl::formats {

void write_archive(const ArchiveContents& contents, ArchiveSaver& saver, OutputFile& file) {
  ZipWriter zip(file);
  const auto add = [&](const std::string& name, std::string_view bytes) {
    zip.add("archive/" + name, bytes);
  };
  write_pickled(pickle_for_archive(contents.module, saver), "archive/data", zip);
  write_pickled(pickle_for_archive(make_ref<Tuple>(contents.constants), saver), "archive/constants",
                zip);
  for (const ArchiveContents::CodeFile& code : contents.code) {
    add(code.name, code.text);
    if (!code.debug_record.empty()) add(code.name + ".debug_pkl", code.debug_record);
  }
  for (const auto& [name, bytes] : contents.extra_files) add("extra/" + name, bytes);
  add("byteorder", "little");
  add("version", fmt::format("{}\n", contents.version));
  zip.finish();
}

}  // namespace rl::formats
