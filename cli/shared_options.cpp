#include "cli/shared_options.hpp"

#include <fmt/format.h>

#include <limits>

#include "knightwalk/base/parse_number.hpp"

namespace knightwalk::cli {

void require(bool condition, const char* message) {
  if (!condition) throw BadInput(message);
}

OptionGroup running_options() {
  return {"Running",
          {{"--format", "NAME", choices(kFormats) + " [text]"},
           {"--report", "FOLDER", "Also write index.html there, with its figures and data"},
           {"--threads", "T", "How many threads to use [every core]"},
           {"--simd", "NAME", "An instruction set from --version [the best]"}}};
}

Machine machine_from(const Arguments& arguments) {
  Machine machine{static_cast<int>(arguments.count("--threads", 1, kMaxThreads).value_or(0))};
  if (const auto name = arguments.text("--simd")) machine.simd = InstructionSet::named(*name);
  return machine;
}

Option seed_option() { return {"--seed", "S", "A whole number, or random [1]"}; }

std::uint64_t seed_from(const Arguments& arguments) {
  const auto text = arguments.text("--seed");
  return text ? parse_count(*text, "--seed, unless it is 'random',", 0,
                            std::numeric_limits<std::uint64_t>::max())
              : SimOptions().seed;
}

Option confidence_option() { return {"--confidence", "C", "0.95 or 95% [0.95]"}; }

double confidence_from(const Arguments& arguments) {
  return arguments.ratio("--confidence").value_or(EstimateOptions().confidence);
}

OptionGroup layout_options() { return {"With --traps", {seed_option(), confidence_option()}}; }

Option interval_option() {
  return {"--interval", "NAME", choices(kIntervalMethods) + "\n[clopper-pearson]"};
}

Option alpha_option() {
  return {"--alpha", "A", "The chance that a correct solver fails the grid [1e-3]"};
}

Option tolerance_option(std::string_view usual) {
  return {"--tolerance", "E",
          fmt::format("The relative rounding allowed to an answer [{}]", usual)};
}

Show show_from(const Arguments& arguments) {
  return arguments.choice("--show", kShows, "choice of cases").value_or(Show::automatic);
}

}  // namespace knightwalk::cli
