#include "formats/exported/package_writer.h"

#include <fmt/ranges.h>

#include "base/deadline.h"
#include "formats/conform.h"
#include "formats/tensors/torch_save.h"
#include "formats/zip/zip_writer.h"
#include "prims/pending_work.h"
#include "prims/signs.h"
#include "prims/transfer.h"

namespace rl::exported {
namespace {

std::string device_json(Device device) {
  return fmt::format(R"({{"type": "{}", "index": {}}})", to_string(device.type),
                     device.is_cuda() ? std::to_string(device.placed().index) : "null");
}

std::string extents_json(Ints numbers) {
  return numbers.empty()
             ? "[]"
             : fmt::format(R"([{{"as_int": {}}}])", fmt::join(numbers, R"(}, {"as_int": )"));
}

std::string meta_json(const Tensor& tensor, Device device) {
  return fmt::format(
      R"({{"dtype": {}, "sizes": {}, "requires_grad": false, "device": {}, "strides": {}, )"
      R"("storage_offset": {{"as_int": {}}}, "layout": {}}})",
      code_of_dtype(tensor.dtype()), extents_json(tensor.sizes()), device_json(device),
      extents_json(tensor.strides()), tensor.offset(), kStridedLayout);
}

std::string torch_saved(const Value& value, const formats::TensorNotes& notes) {
  formats::OutputFile file;
  formats::write_torch_save(value, file, notes);
  return file.take();
}

class PackageWriter {
 public:
  using Part = Package::Part;

  PackageWriter(const SaveRequest& request, formats::OutputFile& file)
      : request_(request), package_(request.package), zip_(file) {}

  void run() {
    for (size_t i = 0; i < package_.members.size(); ++i) {
      const Package::Member& member = package_.members[i];
      const Method& method = *request_.methods[i];
      write_tensors(member, method, Part::kWeights);
      write_tensors(member, method, Part::kConstants);
      add(package_.record_name(member, Part::kGraph), graph_of(member, method));
      add(package_.record_name(member, Part::kSamples), samples_of(member, method));
    }
    for (const auto& [name, bytes] : request_.extra_files)
      add(std::string(package_.extra_folder()) + name, bytes);
    for (const auto& [name, text] : package_.marks) add(name, text);
    if (package_.layout != Package::Layout::kFlat) add("byteorder", "little");
    zip_.finish();
  }

 private:
  void add(const std::string& name, std::string_view bytes) {
    Deadline::check();
    zip_.add(package_.layout == Package::Layout::kFlat ? name : "archive/" + name, bytes);
  }

  bool moves_code() const { return request_.moves_code && request_.device; }

  std::string graph_of(const Package::Member& member, const Method& method) const {
    if (!moves_code()) return member.graph.unpack();
    return JsonDocument(member.graph.unpack()).written([&](const Json& value) {
      const bool is_device = (value.key() == "device" || value.key() == "as_device") &&
                             value.is(Json::Kind::kObject) && value.find("type") != nullptr;
      const bool moves = is_device && (device_of(value).is_cuda() ||
                                       (device_of(value).is_cpu() && !method.is_from_cuda));
      return moves ? device_json(*request_.device) : "";
    });
  }

  /// PyTorch reads them on every load, and fails on those of a GPU that it lacks.
  std::string samples_of(const Package::Member& member, const Method& method) const {
    if (!member.samples) return "";
    if (!moves_code() || !method.is_from_cuda) return member.samples->unpack();
    try {
      return torch_saved(read_samples(member), {.device = *request_.device});
    } catch (const LimitError&) {
      throw;
    } catch (const Error&) {
      // They hold objects of Python classes, and a package may do without them.
      return "";
    }
  }

  void write_tensors(const Package::Member& member, const Method& method, Part part) {
    const std::string record = package_.record_name(member, part);
    formats::TensorNotes notes;
    Values entries;
    std::vector<std::string> listed;
    for (const std::string& name : part == Part::kWeights ? member.weights : member.constants) {
      const Tensor tensor =
          prims::resolved(attribute_at(request_.module, member.prefix + name).as_tensor());
      check_not_sparse(tensor, "an exported program's file");
      RL_CHECK(tensor.has_data(), "an archive cannot hold {}, which has no data", describe(tensor));
      const bool is_parameter = method.role_of(name) == Role::Kind::kParameter;
      notes.device = request_.device.value_or(tensor.device());
      if (is_parameter) notes.parameters.insert(&tensor.state());
      entries.append({Value(name), Value(tensor)});
      if (package_.layout != Package::Layout::kRaw) continue;
      listed.push_back(fmt::format(
          R"({}: {{"path_name": "{}", "is_param": {}, "use_pickle": false, "tensor_meta": {}}})",
          quoted(name), write_storage(tensor, record.substr(0, record.rfind('/') + 1), part),
          is_parameter, meta_json(tensor, notes.device)));
    }
    written_.clear();
    add(record, package_.layout == Package::Layout::kRaw
                    ? fmt::format(R"({{"config": {{{}}}}})", fmt::join(listed, ", "))
                    : torch_saved(formats::infer_dict(entries), notes));
  }

  /// Gives the name of its record. PyTorch reads a record as one dtype.
  std::string write_storage(const Tensor& tensor, const std::string& folder, Part part) {
    std::string& name = written_[{&tensor.storage(), tensor.dtype()}];
    if (!name.empty()) return name;
    name = fmt::format("{}_{}", part == Part::kWeights ? "weight" : "tensor", storage_count_++);
    const Ref<Storage> storage = prims::storage_on(tensor.state().storage, kCpu);
    prims::finish_pending_work();
    add(folder + name, storage->contents());
    return name;
  }

  const SaveRequest& request_;
  const Package& package_;
  formats::ZipWriter zip_;
  std::map<std::pair<const Storage*, DType>, std::string> written_;
  size_t storage_count_ = 0;
};

}  // namespace

void write_package(const SaveRequest& request, formats::OutputFile& file) {
  PackageWriter(request, file).run();
}

}  // namespace rl::exported
