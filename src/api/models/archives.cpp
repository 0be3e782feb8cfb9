#include "rushlight/archives.h"

#include <algorithm>
#include <cctype>

#include "api/boundary.h"
#include "formats/torchscript/archive.h"
#include "formats/torchscript/archive_writer.h"

namespace rushlight {
namespace detail {
namespace {

struct SaverOfTensors final : rl::formats::ArchiveSaver {
  std::optional<rl::Value> state_of(const rl::Value&) override { return std::nullopt; }
  rl::Device device_for(const rl::Tensor& tensor) override { return tensor.device(); }
  rl::Device device_for(rl::Device device) override { return device; }
};

/// Whether it can stand between quotes as it is.
bool is_plain_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isprint(letter) != 0 && letter != '"' && letter != '\\';
  });
}

void write_tensors(Span<NamedTensor> tensors, rl::formats::OutputFile& file) {
  const rl::Ref<rl::Type> type = rl::Type::nominal(rl::TypeKind::kClass, "__torch__.Module", true);
  std::string parameters;
  std::string buffers;
  std::string annotations;
  for (const NamedTensor& each : tensors) {
    RL_CHECK(is_plain_name(each.name), "a tensor cannot be named '{}'", each.name);
    RL_CHECK(!type->find_field(each.name), "two tensors are named '{}'", each.name);
    type->add_field(each.name, rl::tensor_type());
    (each.is_buffer ? buffers : parameters) += fmt::format("\"{}\", ", each.name);
    annotations += fmt::format("  __annotations__[\"{}\"] = Tensor\n", each.name);
  }
  const rl::Ref<rl::Object> module = rl::make_ref<rl::Object>(type);
  for (size_t i = 0; i < tensors.size(); ++i) module->slots[i] = Access::unwrap(tensors[i].tensor);
  const std::string code = fmt::format(
      "class Module(Module):\n  __parameters__ = [{}]\n  __buffers__ = [{}]\n"
      "  __annotations__ = []\n{}",
      parameters, buffers, annotations);
  SaverOfTensors saver;
  rl::formats::write_archive({.version = rl::formats::kNewestVersion,
                              .code = {{"code/__torch__.py", code}},
                              .module = module},
                             saver, file);
}

void with_records(const std::string& path, rl::FunctionRef<void(rl::formats::TorchZip&)> read) {
  guarded([&] {
    rl::formats::with_file_context("read", path, [&] {
      const rl::formats::InputFile file(path);
      const rl::formats::ZipReader zip(file);
      rl::formats::TorchZip archive(zip);
      read(archive);
    });
  });
}

}  // namespace
}  // namespace detail

void save_tensors(Span<NamedTensor> tensors, const std::string& path) {
  detail::guarded([&] {
    rl::formats::with_file_context("write", path, [&] {
      rl::formats::OutputFile file(path);
      detail::write_tensors(tensors, file);
      file.commit();
    });
  });
}

std::string save_tensors_bytes(Span<NamedTensor> tensors) {
  return detail::guarded([&] {
    rl::formats::OutputFile file;
    detail::write_tensors(tensors, file);
    return file.take();
  });
}

std::vector<std::string> record_names(const std::string& path) {
  std::vector<std::string> names;
  detail::with_records(path, [&](const rl::formats::TorchZip& archive) {
    archive.for_each_in("", [&](std::string_view name, const auto&) { names.emplace_back(name); });
  });
  return names;
}

std::string read_record(const std::string& path, std::string_view name) {
  std::string bytes;
  detail::with_records(path, [&](const rl::formats::TorchZip& archive) {
    std::optional<std::string> record = archive.read(name);
    RL_CHECK(record, "it has no record '{}'", name);
    bytes = std::move(*record);
  });
  return bytes;
}

}  // namespace rushlight
