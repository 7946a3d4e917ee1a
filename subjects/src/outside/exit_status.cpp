
#include <fmt/format.h>

#include <cstring>

namespace knightwalk::subjects_detail {

std::string ExitStatus::text() const {
  if (kind == Kind::running) return "closed its output";
  if (kind == Kind::unknown) return "ended";
  const auto signal_text = [](int signal) {
    return fmt::format("signal {} ({})", signal, strsignal(signal));
  };
  if (kind == Kind::signalled) return "was ended by " + signal_text(code);
  // A shell reports a signal as 128 more than its number, but a program may exit so by itself.
  constexpr int kLastUsualSignal = 31;
  const bool may_be_a_signal = code > 128 && code <= 128 + kLastUsualSignal;
  return fmt::format(
      "ended with status {}{}", code,
      may_be_a_signal ? " [a shell's code for " + signal_text(code - 128) + "]" : "");
}

}  // namespace knightwalk::subjects_detail
