#include "formats/torchscript/code_devices.h"

#include <fmt/core.h>

#include <cctype>
#include <vector>

namespace rl::formats {
namespace {

bool continues_path(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

/// Copies the code, and changes each call as its closing parenthesis arrives.
class DeviceEditor {
 public:
  DeviceEditor(std::string_view code, Device target, bool moves_cpu)
      : code_(code),
        target_(target),
        moves_cpu_(moves_cpu && !target.is_cpu()),
        packs_sequences_(code.find("torch._pack_padded_sequence(") != std::string_view::npos) {}

  std::string run() {
    for (size_t at = 0; at < code_.size(); ++at) {
      const char c = code_[at];
      if (c == '"' || c == '\'') {
        at = copy_string(at);
        continue;
      }
      if (c == '(') open_call(at);
      text_ += c;
      if (c == ')' && !calls_.empty()) close_call();
    }
    return std::move(text_);
  }

 private:
  struct OpenCall {
    std::string_view callee;
    /// Where the callee starts in `text_`.
    size_t begin;
  };

  /// Returns the position of the closing quote.
  size_t copy_string(size_t begin) {
    size_t end = begin + 1;
    while (end < code_.size() && code_[end] != code_[begin]) end += code_[end] == '\\' ? 2 : 1;
    text_ += code_.substr(begin, end + 1 - begin);
    return end;
  }

  void open_call(size_t parenthesis) {
    size_t begin = parenthesis;
    while (begin > 0 && continues_path(code_[begin - 1])) --begin;
    calls_.push_back(
        {code_.substr(begin, parenthesis - begin), text_.size() - (parenthesis - begin)});
  }

  void close_call() {
    const OpenCall call = calls_.back();
    calls_.pop_back();
    std::string_view arguments =
        std::string_view(text_).substr(call.begin + call.callee.size() + 1);
    arguments.remove_suffix(1);
    const std::string device = fmt::format("torch.device(\"{}\"", to_string(target_));
    if (call.callee == "torch.device" && is_placement(arguments)) {
      replace(call, device);
    } else if (call.callee == "torch.cuda") {
      replace(call, target_.is_cpu() ? fmt::format("torch.cpu({}", arguments)
                                     : fmt::format("torch.to({}, {})", arguments, device));
    }
  }

  bool is_placement(std::string_view arguments) const {
    const std::string_view user = calls_.empty() ? "" : calls_.back().callee;
    if (user == "torch.eq" || user == "torch.ne") return false;
    if (arguments.starts_with("\"cuda")) return true;
    // The lengths of packed sequences are sent to the CPU on purpose.
    return moves_cpu_ && arguments == "\"cpu\"" && !(packs_sequences_ && user == "torch.to");
  }

  /// `unclosed` lacks its last parenthesis, before which spaces do no harm.
  void replace(const OpenCall& call, const std::string& unclosed) {
    const size_t end = text_.size() - 1;
    text_.replace(call.begin, std::string::npos, unclosed);
    if (text_.size() < end) text_.resize(end, ' ');
    text_ += ')';
  }

  std::string_view code_;
  Device target_;
  bool moves_cpu_;
  bool packs_sequences_;
  std::string text_;
  std::vector<OpenCall> calls_;
};

}  // namespace

std::string with_devices_moved(std::string_view code, Device target, bool moves_cpu) {
  return DeviceEditor(code, target, moves_cpu).run();
}

}  // namespace rl::formats
