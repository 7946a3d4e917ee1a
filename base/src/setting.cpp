#include "knightwalk/base/setting.hpp"

#include <algorithm>

#include "knightwalk/base/text.hpp"

namespace knightwalk {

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
  for (std::size_t at = 0; at < message.size();) {
    const std::string_view rest = message.substr(at);
    const bool opens_quote = rest.front() == '\'' && (at == 0 || message[at - 1] == ' ');
    const std::size_t close =
        opens_quote || rest.front() == '`' ? rest.find(rest.front(), 1) : std::string_view::npos;
    const std::string_view piece = rest.substr(0, close == std::string_view::npos ? 1 : close + 1);
    at += piece.size();
    const std::size_t end = piece.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", 1);
    if (opens_quote || piece.size() == 1 || end == 1 || (piece[end] != ' ' && piece[end] != '`')) {
      text += piece;
    } else {
      Setting setting{std::string(piece.substr(1, end - 1))};
      if (piece[end] == ' ') setting.value = piece.substr(end + 1, piece.size() - end - 2);
      text += spelling(setting);
    }
  }
  return text;
}

}  // namespace knightwalk
