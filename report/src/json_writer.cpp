#include "report/src/json_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "knightwalk/base/version.hpp"
#include "report/src/checked_write.hpp"

namespace knightwalk {
namespace {

constexpr int kSchema = 1;

void append_value(std::string& json, const Field& field) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (field.kind == Field::Kind::literal) {
    json += field.value;
  } else if (std::all_of(field.value.begin(), field.value.end(), is_plain)) {
    json.append("\"").append(field.value).append("\"");
  } else {
    // A file's name need not be UTF-8.
    json +=
        nlohmann::json(field.value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

std::string members(const Fields& fields, std::string_view separator) {
  std::string json;
  for (const Field& field : fields) {
    if (field.value.empty()) continue;
    if (!json.empty()) json += separator;
    json.append("\"").append(field.name).append("\": ");
    append_value(json, field);
  }
  return json;
}

class JsonWriter final : public CaseWriter {
 public:
  JsonWriter(std::ostream& out, const Fields& head)
      : out_(&out), opening_(fmt::format("{{{},\n \"cases\": [", members(head, ", "))) {}

  void add(const Fields& fields) override {
    write_checked(*out_, opening_.empty() ? "," : std::exchange(opening_, {}));
    write_checked(*out_, "\n  ");
    write_checked(*out_, json_object(fields));
  }

  void finish(const Fields& summary, const RunFacts& run) override {
    Fields tail = summary;
    tail.push_back(literal_field(
        "run",
        json_object({literal_field("seconds", fmt::format("{:.6f}", run.seconds)),
                     literal_field("threads", std::to_string(run.machine.thread_count())),
                     text_field("simd", run.machine.simd.name()), text_field("version", version()),
                     literal_field("timings", run.timings)})));
    write_checked(*out_, fmt::format("{}],\n {}}}\n", opening_, members(tail, ",\n ")));
  }

 private:
  std::ostream* out_;
  std::string opening_;  // Empty once it is written.
};

}  // namespace

std::string json_strings(const std::vector<std::string>& texts) {
  std::string json = "[";
  for (const std::string& text : texts) {
    if (json.size() > 1) json += ", ";
    append_value(json, text_field("", text));
  }
  return json + ']';
}

std::string json_object(const Fields& fields) {
  return fmt::format("{{{}}}", members(fields, ", "));
}

std::unique_ptr<CaseWriter> json_writer(std::ostream& out, std::string_view command,
                                        const Fields& settings) {
  Fields head{literal_field("schema", std::to_string(kSchema)), text_field("command", command)};
  head.insert(head.end(), settings.begin(), settings.end());
  return std::make_unique<JsonWriter>(out, head);
}

}  // namespace knightwalk
