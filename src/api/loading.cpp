#include "api/boundary.h"
#include "api/model_state.h"
#include "base/large_stack.h"
#include "base/limits.h"
#include "formats/identify.h"
#include "prims/primitive.h"

namespace rushlight {
namespace detail {
namespace {

using rl::formats::FileKind;

/// Answers the unpickler from the archive's code.
class Classes final : public rl::formats::ClassResolver {
 public:
  Classes(ModelState& model, const rl::formats::TorchZip& archive)
      : model_(model), unit_(*model.unit), archive_(archive) {}

  rl::TypePtr find_type(std::string_view name) override { return unit_.find_type(name); }
  rl::TypePtr parse_type(std::string_view text) override { return unit_.parse_type(text); }
  std::vector<std::string> parameter_names(const rl::Type& module) override {
    return unit_.parameter_names(module);
  }

  rl::TypePtr state_type(const rl::Type& type) override {
    const rl::ir::Function* method = unit_.find_method(type, kSetState);
    if (method == nullptr) return nullptr;
    RL_CHECK(method->schema.arguments.size() == 2, "{} must take one argument",
             method->schema.name);
    return method->schema.arguments[1].type;
  }

  void set_state(const rl::Value& object, const rl::Value& state) override {
    // A model that is to be moved is on the host until it is whole.
    rl::prims::CallState on_host;
    if (model_.call_state.target || archive_.left_cuda()) on_host.target = rl::kCpu;
    const rl::prims::CallScope scope(on_host);
    const rl::ir::Function& method = *unit_.find_method(*object.as<rl::Object>().type, kSetState);
    rl::vm::Executable(method, unit_, {.optimize = false}).call({object, state});
  }

 private:
  static constexpr std::string_view kSetState = "__setstate__";

  ModelState& model_;
  rl::frontend::CompilationUnit& unit_;
  const rl::formats::TorchZip& archive_;
};

/// Tracing saves Python numbers so. They mix with any device, and code may read them.
bool is_number(const rl::Value& constant) {
  return constant.is_tensor() && constant.as_tensor().dim() == 0;
}

void move_to_destination(ModelState& model) {
  const rl::prims::CallScope scope(model.call_state);
  rl::api::Mover mover(*model.destination);
  rl::Values constants;
  for (const rl::Value& constant : model.constants) {
    constants.push_back(is_number(constant) ? constant : mover.move(constant));
  }
  model.module = mover.move(model.module);
  model.constants = std::move(constants);
  model.moved_bytes = mover.bytes();
  model.holds_the_cpu = mover.met_the_cpu();
}

void load_file(ModelState& model, const std::string& path) {
  const rl::formats::IdentifiedFile input(path);
  if (input.kind() == FileKind::kTorchScript) return model.load_archive(input.zip());
  if (rl::formats::extension_of(path) != ".py") input.fail_as_model();
  RL_CHECK(input.kind() != FileKind::kUnknown, "it is not UTF-8 text. Save it with that encoding");
  if (input.kind() != FileKind::kText) input.fail_as_model();
  RL_CHECK(input.file().size() <= rl::kMaxRecordBytes, "it is past the limit of {} MiB of source",
           rl::kMaxRecordBytes >> 20);
  model.source = {path, input.file().read(0, input.file().size())};
}

}  // namespace

ModelState::ModelState(const LoadOptions& options) : options(options) {
  initialize();
  call_state.claims_devices = options.without_data;
  rl::Device device = rl::kCpu;
  if (options.device) {
    const rl::prims::CallScope scope(call_state);
    device = rl::prims::Placement::on(Access::unwrap(*options.device)).device;
    call_state.target = device;
  }
  if (options.without_data || !device.is_cpu()) {
    destination = {device, !options.without_data && !device.is_meta()};
  }
}

void ModelState::load_archive(const rl::formats::ZipReader& zip) {
  rl::formats::TorchZip archive(zip);
  if (!options.device && !options.without_data) archive.restore_devices();
  version = rl::formats::read_version(archive);
  extra_files = rl::formats::read_extra_files(archive);
  code = rl::formats::SavedCode(archive);
  unit = rl::frontend::CompilationUnit::from_archive(
      {.load = [this](std::string_view prefix) { return code.load(prefix); },
       .constant =
           [this](size_t index) {
             RL_CHECK(index < constants.size(), "the archive has no constant c{}", index);
             return constants[index];
           },
       .version = version});
  // One switch of stacks serves all the classes that the pickles name.
  rl::run_on_large_stack([&] {
    Classes classes(*this, archive);
    constants = rl::formats::read_constants(archive, classes);
    module = rl::formats::read_module(archive, classes);
  });
  saved_on_cuda = archive.saw_cuda();
  if (archive.left_cuda() && !call_state.target) call_state.target = rl::kCpu;
  if (destination) move_to_destination(*this);
}

void ModelState::compile_source() {
  unit = rl::frontend::CompilationUnit::from_source(source.name, source.text);
}

}  // namespace detail

Model Model::load(const std::string& path, const LoadOptions& options) {
  return detail::guarded([&] {
    auto state = std::make_shared<detail::ModelState>(options);
    rl::formats::with_file_context("load", path, [&] { detail::load_file(*state, path); });
    if (!state->is_archive()) state->compile_source();
    return Model(std::move(state));
  });
}

Model Model::compile(std::string source, std::string file_name, const LoadOptions& options) {
  return detail::guarded([&] {
    auto state = std::make_shared<detail::ModelState>(options);
    state->source = {std::move(file_name), std::move(source)};
    state->compile_source();
    return Model(std::move(state));
  });
}

}  // namespace rushlight
