#include "formats/archive_writer.h"

namespace rl::formats {

void write_archive(const ArchiveContents& contents, ArchiveSaver& saver, OutputFile& file) {
  constexpr size_t kLongestName = 4096;
  ZipWriter zip(file);
  const auto add = [&](const std::string& name, std::string_view bytes) {
    RL_CHECK(name.size() <= kLongestName && !name.ends_with('/') && name.find('\0') == name.npos,
             "'{:.80}' cannot be the name of a file in an archive", name);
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
