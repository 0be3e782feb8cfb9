#include <algorithm>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "formats/exported/package_writer.h"
#include "formats/tensors/output_names.h"
#include "formats/torchscript/archive_writer.h"
#include "formats/torchscript/code_devices.h"
#include "formats/torchscript/code_writer.h"
#include "ops/native_classes.h"

namespace rushlight {
namespace detail {
namespace {

using rl::formats::ArchiveContents;

/// The device that the file is for. Empty if its tensors stay where they are.
std::optional<rl::Device> target_of(const ModelCode& code, const SaveOptions& options) {
  const std::optional<rl::Device> target =
      options.device ? Access::unwrap(*options.device).placed() : code.call_state.target;
  RL_CHECK(!target || target->is_cpu() || target->is_cuda(),
           "an archive is for cpu or cuda, not for {}", to_string(*target));
  return target;
}

std::map<std::string, std::string_view> extra_files_of(const ModelCode& code,
                                                       const SaveOptions& options) {
  std::map<std::string, std::string_view> files;
  for (const auto& [name, bytes] : code.extra_files) files[name] = bytes->contents();
  for (const auto& [name, bytes] : options.extra_files) files[name] = bytes;
  return files;
}

/// Answers the pickler from the archive's code.
class Saver final : public rl::formats::ArchiveSaver {
 public:
  Saver(ModelState& model, const SaveOptions& options)
      : model_(model),
        code_(*model.code),
        moves_code_(options.moves_code),
        target_(target_of(code_, options)) {}

  std::optional<rl::Value> state_of(const rl::Value& object) override {
    const rl::Type& type = *object.as<rl::Object>().type;
    if (rl::ops::is_native(type)) return rl::ops::find_native_class(type.name())->state_of(object);
    RL_CHECK(!type.name().starts_with(rl::ops::kNativePrefix),
             "an object of the C++ class {} cannot be saved", type.name());
    const rl::ir::Function* method = code_.unit->find_method(type, "__getstate__");
    if (method == nullptr) return std::nullopt;
    const rl::prims::CallScope scope(code_.call_state);
    const rl::vm::Executable executable(*method, *code_.unit, {.optimize = false});
    if (!model_.sharing.is_empty()) {
      rl::api::WrittenAttributes writes;
      writes.update(executable.graph(object));
      model_.sharing.separate(model_.module, writes);
    }
    return executable.call({object});
  }

  rl::Device device_for(const rl::Tensor& tensor) override {
    return !target_ || numbers_.contains(&tensor.storage()) ? tensor.device() : *target_;
  }

  rl::Device device_for(rl::Device device) override {
    const bool moves = device.is_cuda() || (device.is_cpu() && moves_cpu());
    return moves_code_ && target_ && moves ? *target_ : device;
  }

  /// Constants with no dimensions are the numbers that tracing saved, and stay on the CPU.
  void note_numbers(rl::Span<rl::Value> constants) {
    for (const rl::Value& constant : constants) {
      if (constant.is_tensor() && constant.as_tensor().dim() == 0 &&
          constant.as_tensor().device().is_cpu()) {
        numbers_.insert(&constant.as_tensor().storage());
      }
    }
  }

  void move_code(ArchiveContents::CodeFile& file) const {
    if (!moves_code_ || !target_) return;
    std::string moved = rl::formats::with_devices_moved(file.text, *target_, moves_cpu());
    if (moved.size() != file.text.size()) file.debug_record.clear();
    file.text = std::move(moved);
  }

 private:
  /// In code that was made on a GPU, or written by hand, the CPU is meant where it is named.
  bool moves_cpu() const { return code_.is_archive() && !code_.saved_on_cuda; }

  ModelState& model_;
  const ModelCode& code_;
  bool moves_code_;
  std::optional<rl::Device> target_;
  std::set<const rl::Storage*> numbers_;
};

ArchiveContents contents_of_archive(const ModelState& model) {
  const ModelCode& code = *model.code;
  ArchiveContents contents{
      .version = code.version, .constants = *code.constants, .module = model.module};
  for (const std::string& prefix : code.saved->prefixes()) {
    const std::unique_ptr<rl::ir::Source> source = code.saved->load(prefix);
    contents.code.push_back({source->name, source->text, code.saved->debug_record(prefix)});
  }
  return contents;
}

ArchiveContents contents_of_source(ModelState& model, std::vector<std::string> names) {
  if (names.empty()) names = model.code->unit->function_names();
  std::vector<rl::formats::NamedFunction> methods;
  for (const std::string& name : names) {
    const auto is_same = [&](const auto& method) { return method.name == name; };
    if (std::none_of(methods.begin(), methods.end(), is_same)) {
      methods.push_back({name, &model.method(name).function});
    }
  }
  return rl::formats::archive_of_functions(methods);
}

void write_model(ModelState& model, const SaveOptions& options, rl::formats::OutputFile& file) {
  const ModelCode& code = *model.code;
  if (code.package) {
    const std::shared_lock lock(model.turns);
    return rl::exported::write_package(
        {*code.package, code.programs, model.module, extra_files_of(code, options),
         target_of(code, options), options.moves_code},
        file);
  }
  Saver saver(model, options);
  ArchiveContents contents =
      code.is_archive() ? contents_of_archive(model) : contents_of_source(model, options.functions);
  for (ArchiveContents::CodeFile& each : contents.code) saver.move_code(each);
  saver.note_numbers(contents.constants);
  contents.extra_files = extra_files_of(code, options);
  // Alone, since `__getstate__` may write.
  const std::lock_guard lock(model.turns);
  ++model.generation;
  rl::prims::finished([&] { rl::formats::write_archive(contents, saver, file); });
}

}  // namespace
}  // namespace detail

void Model::save(const std::string& path, const SaveOptions& options) const {
  detail::guarded([&] {
    rl::formats::with_file_context("write", path, [&] {
      rl::formats::check_archive_name(path, detail::Access::unwrap(*this).code->package != nullptr);
      rl::formats::OutputFile file(path);
      detail::write_model(detail::Access::unwrap(*this), options, file);
      file.commit();
    });
  });
}

std::string Model::save_bytes(const SaveOptions& options) const {
  return detail::guarded([&] {
    rl::formats::OutputFile file;
    detail::write_model(detail::Access::unwrap(*this), options, file);
    return file.take();
  });
}

}  // namespace rushlight
