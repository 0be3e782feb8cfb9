#include <algorithm>

#include "api/boundary.h"
#include "formats/identify.h"
#include "formats/pickle/pickle_decoder.h"
#include "formats/pickle/pickle_writer.h"
#include "formats/tensors/value_file.h"
#include "formats/zip/zip_writer.h"
#include "ops/schema.h"
#include "targets.h"

namespace rushlight::fuzz {
namespace {

constexpr size_t kMostMethods = 3;

/// A value for each parameter, guessed from the text of its type.
std::vector<Value> arguments_for(const Method& method) {
  if (const auto samples = method.sample_arguments()) return samples->arguments;
  const std::string signature = method.signature();
  std::vector<Value> arguments;
  for (const std::string& name : method.argument_names()) {
    const std::string type = signature.substr(signature.find(name + ": ") + name.size() + 2);
    const Value tensor = Tensor::random(DType::kFloat32, {1, 2, 4, 4});
    const std::pair<std::string_view, Value> guesses[] = {{"int", 2},
                                                          {"float", 0.5},
                                                          {"bool", true},
                                                          {"str", "a b"},
                                                          {"Optional", {}},
                                                          {"List[Tensor", Value::list({tensor})},
                                                          {"List", Value::list({1, 2})},
                                                          {"", tensor}};
    arguments.push_back(std::ranges::find_if(guesses, [&](const auto& guess) {
                          return type.starts_with(guess.first);
                        })->second);
  }
  return arguments;
}

void exercise(const Model& model) {
  std::vector<std::string> names;
  attempt([&] { names = model.method_names(); });
  bool compiles = false;
  for (size_t i = 0; i < std::min(names.size(), kMostMethods); ++i) {
    attempt([&] {
      const GradMode mode(true);
      const Method method = model.method(names[names.size() - 1 - i]);
      compiles = true;
      graph_dot(method);
      method.call(arguments_for(method)).to_string();
    });
  }
  if (!compiles) return;
  attempt([&] {
    summarize(model.clone());
    const std::string saved = model.save_bytes();
    summarize(Model::load_bytes(saved.data(), saved.size()));
  });
}

/// Records that each start with the line "@@name", as a zip file. Unlike that, they survive a
/// change of length.
std::string zipped(std::string_view records) {
  rl::formats::OutputFile file;
  rl::formats::ZipWriter zip(file);
  while (!records.empty()) {
    const std::string_view record = records.substr(0, records.find("\n@@"));
    const size_t end_of_name = std::min(record.find('\n'), record.size());
    zip.add(record.substr(0, end_of_name), record.substr(std::min(end_of_name + 1, record.size())));
    records.remove_prefix(std::min(record.size() + 3, records.size()));
  }
  zip.finish();
  return file.take();
}

/// A copy whose end the sanitizer guards.
std::vector<char> as_file(std::string_view bytes) {
  const std::string file = bytes.starts_with("@@") ? zipped(bytes.substr(2)) : std::string(bytes);
  return {file.begin(), file.end()};
}

void show_and_save(rl::Value value) {
  rl::formats::pickle::parse(rl::formats::pickle_plainly(value).bytes);
  detail::Access::wrap(std::move(value)).to_string();
}

}  // namespace

void source(std::string_view bytes) {
  std::optional<Model> model;
  if (attempt([&] { model = Model::compile(std::string(bytes)); })) exercise(*model);
}

void schema(std::string_view bytes) {
  attempt([&] { to_string(rl::ops::parse_schema(bytes)); });
}

void pickle(std::string_view bytes) {
  const auto zeros = [](const rl::formats::SavedStorage& saved) {
    rl::Ref<rl::Storage> storage = rl::Storage::on_host(saved.bytes);
    std::fill_n(static_cast<char*>(static_cast<void*>(storage->data())), saved.bytes, 0);
    return storage;
  };
  attempt([&] { show_and_save(rl::formats::decode(rl::formats::pickle::parse(bytes), zeros)); });
}

void archive(std::string_view bytes) {
  std::optional<Model> model;
  const bool loads = attempt([&] {
    const std::vector<char> file = as_file(bytes);
    model = Model::load_bytes(file.data(), file.size());
  });
  if (loads) exercise(*model);
}

void input(std::string_view bytes) {
  attempt([&] { Value::parse(bytes).to_string(); });
  attempt([&] {
    const std::vector<char> file = as_file(bytes);
    show_and_save(rl::formats::read_value(rl::formats::IdentifiedFile(file.data(), file.size())));
  });
}

}  // namespace rushlight::fuzz
