/// What the help says before and after the options. A test runs each example.
#pragma once

namespace knightwalk::cli {

inline constexpr auto kAbout =
    "A knight makes random moves, and is lost once it steps off the board.\n"
    "knightwalk finds its chance of survival exactly and by simulation, and holds the two\n"
    "against each other.";

inline constexpr auto kExamples = R"(Examples:
  knightwalk exact 3 2 0 0
  knightwalk simulate 8 100 0 0
  knightwalk validate --board 3..12 --steps 0..50

'knightwalk COMMAND --help' lists a command's options.
Exit codes: 0 done or pass, 1 fail, 2 bad input or unwritable output, 3 inconclusive,
4 the solver crashed or hung, 130 interrupted.)";

inline constexpr auto kExactExamples = R"(Examples:
  knightwalk exact 8 5000 0 0
  knightwalk exact 8 1e12 0 0
  knightwalk exact 8 10 0 0 --method fraction
  knightwalk exact 8 10 0 0 --distribution
  knightwalk exact --board 5x8 --steps 0..10 --start a1 --start center
  knightwalk exact --board 1..25 --steps 100 --start uniform --moves king --format csv)";

inline constexpr auto kLifetimeExamples =
    R"(The lifetime is the number of moves, up to and including the one that loses the piece.

Examples:
  knightwalk lifetime 8 0 0
  knightwalk lifetime --board 3..20 --start uniform --moves king)";

inline constexpr auto kSimulateExamples = R"(Examples:
  knightwalk simulate 8 10000 0 0
  knightwalk simulate 8 10 0 0 --method walkers --precision 0.1%
  knightwalk simulate --steps 0..20 --start corner --walks 1e6 --confidence 99%
  knightwalk simulate --board 20x30 --start center --moves="1:2 -1:0*3 0:0" --format json)";

inline constexpr auto kValidateExamples =
    R"(With no problem given, the grid is --board 1..25 --steps 0..100.
Exit codes: 0 pass, 1 fail, 3 inconclusive.

Examples:
  knightwalk validate --board 3..12 --steps 0..50 --resolve 1e-6
  knightwalk validate --board 5x8 --steps 0..5 --plant swapped-axes
  knightwalk validate 8 10 0 0 --method reference,walkers --walks walkers=1e8)";

inline constexpr auto kCheckExamples =
    R"(With no problem given, the grid is --board 1..25 --steps 0..100. With no solver either, each
built-in method is checked on that, and on other boards and pieces.
Exit codes: 0 pass, 1 fail, 4 the solver crashed or hung.

Examples:
  knightwalk check --quick --plant tiny-cut
  knightwalk check --board 3..5 --steps 0..3 --solver 'knightwalk exact {n} {k} {row} {col}')";

inline constexpr auto kConvergeExamples = R"(With no problem given, it is 8 10 0 0.

Examples:
  knightwalk converge --method walkers,splitting --walks 1e3..1e6
  knightwalk converge 8 20 0 0 --walks 1e3 --interval wald --report wald)";

inline constexpr auto kPowerExamples =
    R"(With no problem given, the grid is a small one on which every planted bug shows.

Examples:
  knightwalk power --replicates 1
  knightwalk power 8 30 0 0 --method population --walks 1e3..1e12 --plant slight-bias)";

}  // namespace knightwalk::cli
