#include "formats/tensors/npy.h"

#include "base/limits.h"
#include "formats/bytes.h"
#include "formats/conform.h"
#include "formats/tensors/literal.h"
#include "formats/tensors/raw_tensor.h"
#include "prims/memory.h"
#include "values/compare.h"

namespace rl::formats {
namespace {

constexpr DTypeNames kTypeCodes = {"u1", "i1", "i2",  "i4", "i8", "f2", "f4", "f8",
                                   "",   "c8", "c16", "b1", "",   "",   "",   "",
                                   "",   "",   "",    "",   "u2", "u4", "u8"};

struct Header {
  DType dtype;
  bool is_big_endian;
  bool is_column_major;
  Dims sizes;
};

DType parse_dtype(std::string_view description) {
  const std::string_view code = description.substr(description.find_first_of("<>|=") == 0 ? 1 : 0);
  const std::optional<DType> dtype = dtype_in(kTypeCodes, code);
  RL_CHECK(dtype,
           "NumPy's dtype '{}' is not supported. Convert the array with astype() to bool, or an "
           "integer, float or complex type",
           description);
  return *dtype;
}

Header parse_header(std::string_view text) {
  const Value fields = parse_literal(text);
  const auto field = [&](const std::string& name, const TypePtr& type) {
    const Value* value = fields.is(Value::Tag::kDict) ? fields.as<Dict>().find(name) : nullptr;
    RL_CHECK(value != nullptr, "its .npy header lacks '{}'", name);
    return Conformer().conform(*value, type, fmt::format("'{}' in its .npy header", name));
  };
  const std::string description = field("descr", string_type()).as_string();
  Header header{parse_dtype(description), description.starts_with('>'),
                field("fortran_order", bool_type()).as_bool()};
  const Value shape = field("shape", int_list_type());
  for (const Value& size : shape.as<List>().items) header.sizes.push_back(size.as_int());
  return header;
}

Dims reversed(Ints values) {
  Dims result(values);
  std::reverse(result.begin(), result.end());
  return result;
}

}  // namespace

Tensor read_npy(const InputFile& file) {
  const std::string start = file.head(12);
  ByteReader fields(start, "the .npy header");
  fields.take(kNpyMagic.size());
  const int version = fields.read<uint8_t>();
  RL_CHECK(version >= 1 && version <= 3, "version {} of the .npy format is not supported", version);
  fields.take(1);
  const uint64_t length = version == 1 ? fields.read<uint16_t>() : fields.read<uint32_t>();
  const uint64_t offset = start.size() - fields.rest().size();
  RL_CHECK(length <= kMaxRecordBytes, "its header is past the limit of {} bytes", kMaxRecordBytes);
  const Header header = parse_header(file.read(offset, length));

  Tensor tensor = read_raw(file, offset + length, header.dtype,
                           header.is_column_major ? reversed(header.sizes) : header.sizes);
  if (header.is_big_endian) swap_byte_order(tensor.data(), tensor.storage().bytes(), header.dtype);
  if (!header.is_column_major) return tensor;
  tensor.set_geometry(header.sizes, reversed(tensor.strides()), 0);
  return prims::contiguous(tensor);
}

void write_npy(const Tensor& tensor, OutputFile& file) {
  const std::string_view code = name_in(kTypeCodes, tensor.dtype());
  RL_CHECK(!code.empty(), "NumPy has no {} dtype. Write a .pt or .safetensors file",
           to_string(tensor.dtype()));
  std::string shape;
  for (const int64_t size : tensor.sizes()) shape += fmt::format("{}, ", size);
  std::string fields = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                   item_size(tensor.dtype()) == 1 ? '|' : '<', code, shape);
  std::string header(kNpyMagic);
  append<uint16_t>(header, 1);
  fields.append(-(header.size() + 2 + fields.size() + 1) % kAlignment, ' ') += '\n';
  append<uint16_t>(header, fields.size());
  file.write(header + fields);
  write_raw(tensor, file);
}

}  // namespace rl::formats
