#include "cli/simulator_options.hpp"

#include "cli/ask_option.hpp"
#include "cli/shared_options.hpp"

namespace knightwalk::cli {

std::vector<Option> simulator_options() {
  return {{"--simulator", kShellCommand,
           "A program that reads one run a line, and prints its result, perhaps\nwith LOW HIGH; "
           "with placeholders, it is started for each run"},
          {"--ask", "TEMPLATE",
           "The line it reads; also {rows}, {cols}, {layers}, {layer},\n{start}, {moves} and "
           "{offsets}\n[{n} {k} {row} "
           "{col} {walks} {seed}]"},
          {"--reply", "KIND",
           "What its result is: " + choices(kReplyKinds) +
               "\n[detected from a case that every walk survives]"},
          {"--timeout", "SECONDS", "The longest wait for its next reply [10]"}};
}

std::optional<Simulator> simulator_from(const Arguments& arguments) {
  const auto command = arguments.text("--simulator");
  if (!command) {
    require(!arguments.has("--ask") && !arguments.has("--reply") && !arguments.has("--timeout"),
            "--ask, --reply and --timeout are for a program; name it with --simulator");
    return std::nullopt;
  }
  const OutsideSimulatorOptions usual;
  const std::string ask = ask_from(arguments, usual.ask, " {walks} {seed}");
  if (arguments.host.simulator) return arguments.host.simulator(ask);
  return outside_simulator(*command, {ask, arguments.seconds("--timeout").value_or(usual.timeout),
                                      arguments.choice("--reply", kReplyKinds, "kind of reply")});
}

Option engine_option() {
  return {"--engine", "NAME",
          "Run the method reference on a Boost.Random engine, such as\nmt19937, minstd_rand or "
          "ranlux48, or on randu"};
}

std::optional<std::string> engine_from(const Arguments& arguments) {
  const std::string& reference = estimator_of(SimMethod::reference).name;
  require(!arguments.has("--engine") ||
              folded(arguments.text("--method").value_or(reference)) == reference,
          "only the method reference takes an --engine; leave out --method");
  return arguments.text("--engine");
}

}  // namespace knightwalk::cli
