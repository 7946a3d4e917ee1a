// Builds a chain with named states, and audits two microsimulations of it.
#include <iostream>
#include <knightwalk/knightwalk.hpp>
#include <random>

namespace kw = knightwalk;

namespace {

/// In the order of the chain's states.
enum class Health { well, ill, remission, disease_death, other_death };
using enum Health;

/// With `draws_anew` it makes a common mistake: each test of a row takes a new random number.
Health next_year(Health now, std::mt19937& engine, bool draws_anew) {
  const auto draw = [&] { return static_cast<double>(engine()) * 0x1p-32; };
  const double first = draw();
  const auto below = [&](double sum) { return (draws_anew ? draw() : first) < sum; };
  if (now >= disease_death) return now;
  if (below(now == well ? 0.02 : 0.03)) return other_death;
  if (now == well) return below(0.10) ? ill : well;
  if (now == remission) return below(0.13) ? ill : remission;
  if (below(0.20)) return disease_death;
  return below(0.45) ? remission : ill;
}

/// Counts the people who have died of the disease after the case's steps.
kw::Simulator microsimulation(bool draws_anew) {
  return [=](const kw::Case& asked, std::uint64_t people, std::uint32_t seed) {
    std::mt19937 engine(seed);
    std::uint64_t deaths = 0;
    for (std::uint64_t person = 0; person < people; ++person) {
      auto health = static_cast<Health>(asked.start.state());
      for (int year = 0; year < asked.steps(); ++year)
        health = next_year(health, engine, draws_anew);
      deaths += health == disease_death ? 1 : 0;
    }
    return deaths;
  };
}

}  // namespace

int main() try {
  const kw::Chain chain = kw::Chain::from_matrix(
      {"Well", "Ill", "Remission", "Disease death", "Other death"}, {{0.90, 0.08, 0, 0, 0.02},
                                                                     {0, 0.55, 0.25, 0.17, 0.03},
                                                                     {0, 0.10, 0.87, 0, 0.03},
                                                                     {0, 0, 0, 1, 0},
                                                                     {0, 0, 0, 0, 1}});
  const kw::Model model =
      chain.with_ends({chain.state("Other death")}, {{chain.state("Disease death")}});

  const kw::Result trace = kw::run(
      {"exact", {{"model", model}, {"start", "Well"}, {"steps", "0..3"}, {"distribution", true}}});
  std::cout << trace.formatted(kw::Format::text);

  const kw::Grid cases{.models = {model}, .starts = model.parse_starts("Well,Ill"), .steps = {10}};
  for (const bool draws_anew : {false, true})
    std::cout << '\n'
              << kw::audit(cases, microsimulation(draws_anew), {.walks = 1000, .replicates = 100});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
