#include "api/boundary.h"
#include "api/models/model_state.h"
#include "api/models/saved_gradients.h"
#include "base/large_stack.h"
#include "base/limits.h"
#include "formats/early/early_archive.h"
#include "formats/identify.h"
#include "frontend/diagnostics.h"
#include "prims/backend.h"

namespace rushlight {
namespace detail {
namespace {

using rl::formats::FileKind;

/// Answers the unpickler from the archive's code.
class Classes final : public rl::formats::ClassResolver {
 public:
  Classes(ModelCode& code, const rl::formats::TorchFolder& archive,
          std::string_view set_state = "__setstate__")
      : code_(code), unit_(*code.unit), archive_(archive), set_state_(set_state) {}

  rl::TypePtr find_type(std::string_view name) override { return unit_.find_type(name); }
  rl::TypePtr parse_type(std::string_view text) override { return unit_.parse_type(text); }

  rl::TypePtr state_type(const rl::Type& type) override {
    const rl::ir::Function* method = unit_.find_method(type, set_state_);
    if (method == nullptr) return nullptr;
    RL_CHECK(method->schema.arguments.size() == 2, "{} must take one argument",
             method->schema.name);
    return method->schema.arguments[1].type;
  }

  void set_state(const rl::Value& object, const rl::Value& state) override {
    // A model that is to be moved is on the host until it is whole.
    rl::prims::CallState on_host;
    if (code_.call_state.target || archive_.left_cuda()) on_host.target = rl::kCpu;
    const rl::prims::CallScope scope(on_host);
    const rl::ir::Function& method = *unit_.find_method(*object.as<rl::Object>().type, set_state_);
    rl::vm::Executable(method, unit_, {.optimize = false}).call({object, state});
  }

 private:
  ModelCode& code_;
  rl::frontend::CompilationUnit& unit_;
  const rl::formats::TorchFolder& archive_;
  std::string_view set_state_;
};

void begin_archive(ModelCode& code, rl::formats::TorchFolder& archive) {
  if (!code.options.device && !code.options.without_data) archive.restore_devices();
  code.version = rl::formats::read_version(archive);
  code.extra_files = rl::formats::read_extra_files(archive);
}

void finish_archive(ModelState& model, const rl::formats::TorchFolder& archive) {
  ModelCode& code = *model.code;
  code.saved_on_cuda = archive.saw_cuda();
  if (archive.left_cuda() && !code.call_state.target) code.call_state.target = rl::kCpu;
  if (code.destination) model.take_moved(model, {.destination = code.destination});
}

void load_archive(ModelState& model, const rl::formats::ZipReader& zip) {
  ModelCode& code = *model.code;
  rl::formats::TorchZip archive(zip);
  begin_archive(code, archive);
  code.saved = std::make_shared<rl::formats::SavedCode>(archive);
  code.make_unit();
  // One switch of stacks serves all the classes that the pickles name.
  rl::run_on_large_stack([&] {
    Classes classes(code, archive);
    *code.constants = rl::formats::read_constants(archive, classes);
    model.module = rl::formats::read_module(archive, classes);
    rl::api::drop_saved_gradient_flags(model.module, *code.constants, *code.unit);
  });
  finish_archive(model, archive);
}

/// Compiles the code as it stands, since only types tell where an operator meant something else.
void apply_old_tensor_rules(rl::frontend::CompilationUnit& unit,
                            const rl::formats::EarlyArchive& archive,
                            rl::formats::CodeTexts& texts) {
  rl::formats::OldTensorRules rules(archive.compares_to_bytes());
  for (const std::string& name : archive.classes_to_check()) {
    const rl::TypePtr type = unit.find_type(name);
    for (const std::string& method : type ? unit.method_names(*type) : std::vector<std::string>()) {
      try {
        if (const rl::ir::Function* function = unit.find_method(*type, method))
          rules.note(*function);
      } catch (const rl::frontend::CompileError&) {
        // The same error comes again if the method is ever called.
      }
    }
  }
  rules.apply(texts);
  rl::formats::add_stand_ins(texts);
}

void load_early_archive(ModelState& model, const rl::formats::ZipReader& zip) {
  ModelCode& code = *model.code;
  const auto adopt = [&](const rl::formats::CodeTexts& texts) {
    code.saved = std::make_shared<rl::formats::SavedCode>(texts);
    code.make_unit();
  };
  rl::run_on_large_stack([&] {
    rl::formats::EarlyArchive archive(zip);
    begin_archive(code, archive);
    rl::formats::CodeTexts texts = archive.read_code();
    *code.constants = archive.constants();
    adopt(texts);
    apply_old_tensor_rules(*code.unit, archive, texts);
    adopt(texts);
    Classes classes(code, archive, rl::formats::EarlyArchive::kSetState);
    model.module = archive.read_module(classes);
    finish_archive(model, archive);
  });
}

void load_package(ModelState& model, const rl::formats::ZipReader& zip) {
  ModelCode& code = *model.code;
  const bool stays = !code.options.device && !code.options.without_data;
  rl::exported::Contents contents;
  rl::run_on_large_stack([&] { contents = rl::exported::read_package(zip, stays); });
  code.package = std::make_shared<rl::exported::Package>(std::move(contents.package));
  code.extra_files = std::move(contents.extra_files);
  code.make_unit();
  model.module = std::move(contents.module);
  if (code.destination) model.take_moved(model, {.destination = code.destination});
  code.import_programs(model.module);
  if (code.saved_on_cuda && !code.call_state.target &&
      (!stays || rl::prims::device_count(rl::DeviceType::kCuda) == 0)) {
    code.call_state.target = rl::kCpu;
  }
}

/// False if the file is no kind of archive.
bool load_zip(ModelState& model, const rl::formats::IdentifiedFile& input) {
  if (input.kind() == FileKind::kTorchScript) load_archive(model, input.zip());
  if (input.kind() == FileKind::kEarlyTorchScript) load_early_archive(model, input.zip());
  if (input.kind() == FileKind::kExportedProgram) load_package(model, input.zip());
  // Nothing has the address of a weight yet, so one that a kernel packs need not be held twice.
  const auto let_rest = [](const rl::Value& each) {
    if (each.is_tensor()) each.as_tensor().storage().rest();
  };
  rl::for_each_within(model.module, rl::Objects::kEntered, let_rest);
  for (const rl::Value& constant : *model.code->constants)
    rl::for_each_within(constant, rl::Objects::kEntered, let_rest);
  return model.code->is_archive();
}

void load_file(ModelState& model, const std::string& path) {
  const rl::formats::IdentifiedFile input(path);
  if (load_zip(model, input)) return;
  if (rl::formats::extension_of(path) != ".py") input.fail_as_model();
  RL_CHECK(input.kind() != FileKind::kUnknown, "it is not UTF-8 text. Save it with that encoding");
  if (input.kind() != FileKind::kText) input.fail_as_model();
  RL_CHECK(input.file().size() <= rl::kMaxRecordBytes, "it is past the limit of {} MiB of source",
           rl::kMaxRecordBytes >> 20);
  model.code->source = {path, input.file().read(0, input.file().size())};
}

std::shared_ptr<ModelState> new_model(const LoadOptions& options) {
  return std::make_shared<ModelState>(std::make_shared<ModelCode>(options));
}

}  // namespace
}  // namespace detail

Model Model::load(const std::string& path, const LoadOptions& options) {
  return detail::guarded([&] {
    auto state = detail::new_model(options);
    rl::formats::with_file_context("load", path, [&] { detail::load_file(*state, path); });
    if (!state->code->is_archive()) state->code->make_unit();
    return Model(std::move(state));
  });
}

Model Model::load_bytes(const void* data, size_t size, const LoadOptions& options) {
  return detail::guarded([&] {
    RL_CHECK(data != nullptr || size == 0, "the bytes of the archive are a null pointer");
    auto state = detail::new_model(options);
    rl::formats::with_file_context("load", "<bytes>", [&] {
      const rl::formats::IdentifiedFile input(data, size);
      if (!detail::load_zip(*state, input)) input.fail_as_model();
    });
    return Model(std::move(state));
  });
}

Model Model::compile(std::string source, std::string file_name, const LoadOptions& options) {
  return detail::guarded([&] {
    auto state = detail::new_model(options);
    state->code->source = {std::move(file_name), std::move(source)};
    state->code->make_unit();
    return Model(std::move(state));
  });
}

}  // namespace rushlight
