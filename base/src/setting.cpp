#include "knightwalk/base/setting.hpp"

#include <algorithm>
#include <cctype>

#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

/// A mark before a letter is an apostrophe of the quoted text.
std::size_t end_of_quote(std::string_view text, std::size_t opening) {
  for (std::size_t end = opening + 2; end <= text.size(); ++end) {
    if (text[end - 1] == '\'' &&
        (end == text.size() || std::isalpha(static_cast<unsigned char>(text[end])) == 0))
      return end;
  }
  return opening + 1;
}

/// The option in backticks with which the text begins, if it does.
std::optional<Setting> option_at(std::string_view text) {
  const std::size_t close = text.starts_with('`') ? text.find('`', 1) : std::string_view::npos;
  if (close == std::string_view::npos) return std::nullopt;
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", 1);
  if (end == 1 || (end != close && text[end] != ' ')) return std::nullopt;
  Setting option{std::string(text.substr(1, end - 1))};
  if (end != close) option.value = text.substr(end + 1, close - end - 1);
  return option;
}

}  // namespace

std::optional<std::string> value_in(const Settings& settings, std::string_view name) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  return found != settings.end() ? found->value : std::nullopt;
}

std::string flag_of(std::string_view name) {
  std::string flag = "--" + std::string(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string shell_words(const Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings) {
    text.append(text.empty() ? "" : " ").append(flag_of(name));
    // A word of its own that begins with a hyphen would be taken for an option.
    if (value) text.append(value->starts_with('-') ? "=" : " ").append(shell_word(*value));
  }
  return text;
}

std::string as_flag(const Setting& setting) {
  return flag_of(setting.name) + (setting.value ? " " + *setting.value : "");
}

std::string spelled(std::string_view message, const Spelling& spelling) {
  std::string text;
  for (std::size_t at = 0, end = 0; at < message.size(); at = end) {
    end = at + 1;
    if (message[at] == '\'' && (at == 0 || message[at - 1] == ' ')) end = end_of_quote(message, at);
    if (const auto option = option_at(message.substr(at))) {
      text += spelling(*option);
      end = message.find('`', end) + 1;
    } else {
      text += message.substr(at, end - at);
    }
  }
  return text;
}

}  // namespace knightwalk
