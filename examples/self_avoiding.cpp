// A model of one's own: simple walks on the square lattice, which are lost where they meet
// themselves. Of the 4^k walks of k steps, 4, 12, 36, 100, ... avoid themselves (OEIS A001411).
#include <algorithm>
#include <cmath>
#include <iostream>
#include <knightwalk/knightwalk.hpp>

namespace kw = knightwalk;

namespace {

using Path = std::vector<std::pair<int, int>>;

kw::Generator<Path>::Successors longer_paths(const Path& path) {
  const auto [x, y] = path.back();
  kw::Generator<Path>::Successors all;
  for (const auto& cell : Path{{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}})
    all.emplace_back(path, 1).first.push_back(cell);
  return all;
}

bool meets_itself(const Path& path) { return std::ranges::count(path, path.back()) > 1; }

}  // namespace

int main() try {
  const kw::Model walk = kw::Generator<Path>{.start = {{0, 0}},
                                             .successors = longer_paths,
                                             .lost = meets_itself,
                                             .name = "self-avoiding walk"};
  const kw::Start start = walk.start_at(0);

  for (int steps = 1; steps <= 8; ++steps)
    std::cout << kw::solve(kw::Case{walk, start, steps}).to_double() * std::pow(4, steps) << ' ';
  std::cout << '\n' << kw::validate({.models = {walk}, .steps = kw::Steps::range(0, 8)});

  // No solver could list the walks of 200 steps, and not one plain walk in 1e35 would survive.
  const kw::Result rare = kw::run(
      {"simulate", {{"model", walk}, {"steps", 200}, {"method", "fleming-viot"}, {"walks", 1000}}});
  std::cout << rare.formatted(kw::Format::text);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
