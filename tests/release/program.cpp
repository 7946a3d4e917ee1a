// A user's program, written against the library of e799ccd. It uses the public functions, types and
// fields as they were released, and prints what it finds; compare.py holds that against the record.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <knightwalk/exact/prospects.hpp>
#include <knightwalk/knightwalk.hpp>
#include <knightwalk/model/parse_number.hpp>
#include <knightwalk/validate/binomial_p_value.hpp>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

using namespace knightwalk;  // As users do, so that a new name which clashes with one shows.

namespace {

template <class... Values>
void show(const Values&... values) {
  ((std::cout << values << ' '), ...) << '\n';
}

template <class Error, class Call>
bool throws(Call call) {
  try {
    call();
  } catch (const Error&) {
    return true;
  }
  return false;
}

Problem lopsided() {
  return {Board(5, 7, {{2, 2}, {0, 4}}), parse_moves("1:2*3 -1:0*2 0:-1*4 0:0"), {1, 3}, 9};
}

Grid small_grid() {
  return {parse_boards("3,4x5"), Moves(), {StartRule::all(), Start::uniform()}, {0, 1, 7}, ""};
}

void describe_problems() {
  const Problem problem = lopsided();
  const Board& board = problem.board;
  show(to_string(board), board.rows(), board.cols(), board.cells(), board.open_cells(),
       board.has_blocked_cells(), board.is_blocked(Cell{2, 2}), to_string(board.open_cell(4)),
       board.blocked_cells().size(), board.blocked_fingerprint(), board == parse_board("5x7"));
  std::ofstream("board.txt") << "..\n#.\n";
  show(read_board_file("board.txt") == Board::from_mask(2, 2, {false, false, true, false}),
       parse_board_drawing(".#.").open_cells(), parse_cells("1,2 3,4")[1] == parse_cell("3,4"));
  const Move move = problem.moves.list().front();
  show(move.rows, move.cols, move.weight, problem.moves.total_weight(), offsets_text(Moves()),
       to_string(Moves::leaper(1, 3)), Moves({Move{0, 1, 2}}).is_knight(), choices(named_pieces()),
       value_named(named_pieces(), "King", "piece").list().size());
  const Steps steps = parse_steps("0..3,10");
  show(to_string(steps), steps.size(), steps[1], steps.last(), steps.index_of(10),
       steps.list().size(), steps == Steps::range(0, 3), parse_budgets("1e3..1e5", "walks").size(),
       split("a,,B", ",").back());
  show(parse_count("2.5e3", "it", 0, kMaxWalks), parse_signed("-3", "it", kMaxOffset),
       parse_ratio("95%", "it"), parse_seconds("5m", "it"), parse_probability("1/16").value_or(0));
  show(kMaxSide, kMaxMoves, kMaxWeight, kMaxThreads, kMaxSteps, kMaxStepsOneByOne, kMaxListedSteps,
       kMaxCases, kMaxLineBytes, kMaxAnswerBytes, kMaxSeconds, kMaxDigits, kMarkovDigits,
       kDefaultWalks, kDefaultReplicates, kMaxReplicates, kDefaultResolve, kResolveOfFixedWalks,
       kSmallestPValue, kStreamsVersion);
  const Batch batch = batch_of(problem);
  show(batch.problem(0, 0) == problem, is_smaller(problem, Problem()), to_string(Start::uniform()),
       batch.starts[0].is_uniform(), batch.starts[0].cell().col, !to_string(problem).empty(),
       throws<std::invalid_argument>([&] { require_open(board, Start(2, 2)); }));
  const Probability tiny = times_power_of_ten(1.5, -700);
  show(tiny * tiny / tiny + tiny, tiny.fits_double(), tiny.to_double(), tiny.is_zero(),
       tiny.log10(), Probability::scaled(tiny.mantissa(), tiny.exponent()) == tiny, tiny < 1e-300,
       to_string(tiny, 3), to_string(Probability(0.25)));
  const InstructionSet best = InstructionSet::supported().front();
  show(InstructionSet::named(best.name()) == best, best.target() != 0,
       Machine{2, best}.thread_count(), !version().empty());
  Stages stages([](double done) { show(done); }, 4);
  const Progress stage = stages.next(1);
  stage(0.5);
}

void describe_grids() {
  const Grid grid = small_grid();
  const StartList starts(grid.boards[1], grid.starts);
  show(count_cases(grid), count_cases(classic_grid()), count_cases(grid_of(lopsided())),
       count_cases(power_grid()), starts.size(), to_string(starts.part(20, 1).front()),
       StartRule::parse("b2").text(), to_string(StartRule::center().on(Board()).value_or(Start())));
  const Cases some(
      {grid}, [](const Problem& problem) { return problem.steps == 1; }, 31);
  show(some.count(), some.is_filtered(), some.includes({}), some.grids().size(),
       some.has_rectangles(), some.has_several_pieces(), thorough_cases().count(),
       quick_cases().count(), quick_cases(false).count(), quick_cases_of(classic_grid()).count());
}

void solve_exactly() {
  const Problem problem = lopsided();
  const Batch batch = batch_of(problem);
  show(probability(3, 2, 0, 0), probability(2, 0, 0), solve(8, 5000, 0, 0),
       throws<std::underflow_error>([] { return probability(8, 5000, 0, 0); }),
       throws<std::invalid_argument>([] { return solve(10'000, kMaxSteps, 0, 0); }));
  for (const Named<ExactMethod>& method : kExactMethods) {
    const std::vector<Curve<Probability>> curves = solve(batch, method.value, {}, Machine{1});
    show(method.name, solve(problem, method.value), curves[0].after(9), curves[0].steps.size(),
         name_in(kExactMethods, chosen_method(batch, method.value, 5)),
         error_bound(batch, method.value), solve_seconds(batch, method.value) > 0);
  }
  const Fraction fraction = solve_as_fraction(problem);
  show(fraction.text(), fraction.decimal(30), fraction.probability(), Fraction().text(),
       solve_as_fractions(batch)[0].values[0].text());
  const Prospects prospect = prospects(batch)[0].values[0];
  show(prospect.survival, prospect.unevenness,
       certainties(batch)[0].values[0] == Certainty::uncertain);
  const Distribution found = distribution(problem);
  const Distribution::Place place = found.places.front();
  show(found.survival, found.problem.steps, to_string(place.cell), place.chance,
       distribution_seconds(batch) > 0);
  distributions(batch, [](const Distribution& each) { show(each.places.size()); });
  const Lifetime life = lifetime(problem.board, problem.moves, problem.start);
  show(life.mean, life.variance, life.median.value_or(0), life.decay, life.is_never_lost(),
       lifetimes(batch).size(), lifetime_seconds(batch) > 0);
  const Grid grid = grid_of(problem);
  solve_grid(grid, ExactOptions{ExactMethod::fraction, 20, {}}, [](const SolvedCase& solved) {
    show(solved.problem.steps, solved.method == ExactMethod::fraction, solved.probability,
         solved.fraction.has_value());
  });
  distribution_grid(grid, [](const Distribution& each) { show(each.survival); });
  lifetime_grid(grid, [](const Problem&, const Lifetime& each) { show(each.mean); });
}

void show_estimate(const Estimate& found) {
  show(name_in(kSimMethods, found.method), found.tally.walks, found.tally.survivors,
       found.replicates, found.value, found.low, found.high, found.interval.has_value(),
       found.too_wide, found.is_missing(), found.relative_half_width());
}

void simulate_walks() {
  const Problem problem = lopsided();
  Tally sum = simulate(8, 10, 0, 0);
  for (const SimMethod method : {SimMethod::reference, SimMethod::walkers, SimMethod::population}) {
    const SimOptions options{method, 70'001, 7, 3, Machine{2}, nullptr};
    sum += simulate(problem, options);
    show(static_cast<int>(method), goes_by_cells(method), sum.walks, sum.survivors, sum.estimate(),
         simulate(batch_of(problem), options)[0].values[0].survivors);
  }
  for (const auto& interval : kIntervalMethods) {
    const Interval ends = confidence_interval(sum, 0.99, interval.value);
    show(interval.name, ends.low, ends.high, ends.contains(0.5),
         interval_with_tails(sum, 1e-20, interval.value).low,
         exact_coverage(100, 0.03, 0.95, interval.value));
  }
  show(binomial_p_value({100, 60}, 0.5, 0.5), binomial_mass(100, 40, 60, 0.5),
       throws<std::invalid_argument>([] { require_confidence(95); }),
       chosen_method(SimMethod::automatic) == SimMethod::walkers,
       throws<std::invalid_argument>([&] { return simulate(problem, {SimMethod::splitting}); }));
  const std::vector<SimJob> jobs{{problem.board, problem.moves, problem.start, {3, 9}, 50'000, 3}};
  Replicates runs = simulate_by_splitting(jobs, {.seed = 5})[0].after(9);
  runs.add(runs.mean());
  show(runs.count(), runs.mean(), runs.relative_standard_error(), walks_of(jobs[0], {}),
       jobs[0].longest() == problem, simulate(jobs)[0].values[1].survivors,
       splitting_difficulty(problem), least_population(problem), splitting_rounding(problem));
  show_estimate(estimate_from(runs, problem, 50'000, 0.9));
  show_estimate(estimate(8, 100, 0, 0));
  show_estimate(estimate(problem, {SimMethod::walkers, 1'000'000, 0.02, std::nullopt, std::nullopt,
                                   0.9, IntervalMethod::wilson, 4, Machine{1}, nullptr}));
  show_estimate(estimate(jobs_of(batch_of(problem)), {.replicates = 3}, {}, 5)[0].values[0]);
  estimate_grid(grid_of(problem), {.walks = 1000},
                [](const EstimatedCase& each) { show_estimate(each.estimate); });
}

/// Does the work of the first start here, and leaves the rest to others.
class FirstStartOnly final : public Dispatcher {
 public:
  std::vector<Curve<Tally>> count(std::span<const SimJob> jobs, const SimOptions& options,
                                  const Progress& progress) override {
    return padded(simulate(jobs.first(1), here(options), progress), jobs);
  }
  std::vector<Curve<Replicates>> split(std::span<const SimJob> jobs, const SimOptions& options,
                                       const Progress& progress) override {
    return padded(simulate_by_splitting(jobs.first(1), here(options), progress), jobs);
  }

 private:
  static SimOptions here(SimOptions options) {
    options.dispatcher = nullptr;
    return options;
  }
  template <class Curves>
  static Curves padded(Curves curves, std::span<const SimJob> jobs) {
    for (const SimJob& job : jobs.subspan(1)) curves.push_back({job.steps});
    return curves;
  }
};

void show_verdict(const Verdict& verdict) {
  show(name_in(kOutcomes, verdict.outcome), verdict.passed(), verdict.cases, verdict.rejected,
       verdict.unresolved, verdict.missing, to_string(verdict.worst_detectable, 4), verdict.resolve,
       verdict.tolerance, verdict.only_squares, verdict.population_wanted.value_or(0),
       verdict.differs_from_table, verdict_text(verdict, "it").substr(0, 4));
  for (const Effort& effort : verdict.effort)
    show(name_in(kSimMethods, effort.method), effort.fewest_walks, effort.most_walks);
  if (const std::optional<Failure>& failure = verdict.first_failure) {
    show(failure->problem.steps, failure->got, failure->expected, failure->evidence.tally.survivors,
         static_cast<int>(failure->certainty), to_string(failure->accepted.low, 6),
         failure->accepted.contains(0.5), failure->replay, failure->got_text,
         failure->passes_alone);
  }
  if (const std::optional<Shortfall>& shortfall = verdict.shortfall) {
    show(shortfall->hardest.steps, shortfall->probability, name_in(kSimMethods, shortfall->method),
         shortfall->walks_needed.value_or(0), to_string(shortfall->finest_resolve, 4),
         shortfall->seconds_needed > 0, shortfall->fewest_steps);
  }
}

void validate_solvers() {
  const auto show_case = [](const JudgedCase& judged) {
    show(judged.problem.steps, judged.got, static_cast<int>(judged.certainty),
         static_cast<int>(judged.outcome));
    for (const Evidence& evidence : judged.evidence) {
      show(static_cast<int>(evidence.method), evidence.tally.walks, evidence.tally.survivors,
           evidence.estimate, evidence.p_value, to_string(evidence.detectable, 4),
           static_cast<int>(evidence.outcome), evidence.is_missing());
    }
  };
  show_verdict(validate(grid_of(lopsided()), {}, {}, show_case));
  ValidateOptions options{
      {MethodBudget{SimMethod::walkers, 2000}}, 3, 1, 0.01, 0.1, 1e-10, 0, Machine{1}, nullptr};
  const std::vector<Solver> solvers{ExactMethod::memo, planted(Bug::edge_off_by_one)};
  for (const Verdict& verdict : validate_each(small_grid(), solvers, options))
    show_verdict(verdict);
  show(validation_seconds(small_grid(), solvers, options) > 0);
  FirstStartOnly dispatcher;
  show_verdict(validate(Cases(small_grid()), Solver(), {.dispatcher = &dispatcher}));
  const Band band = Tolerance(0.1, 0.01).around(0.5);
  show(band.low, band.high, Tolerance(0.1, 0.01).relative(), Tolerance(0.1, 0.01).absolute());
}

void show_check(const CheckVerdict& verdict) {
  const Diagnosis& diagnosis = verdict.diagnosis;
  std::ostringstream text;
  text << verdict;
  show(verdict.passed(), verdict.cases, verdict.rejected, verdict.blind, verdict.only_squares,
       diagnosis.patterns.size(), diagnosis.rounded_to_decimals.value_or(0),
       diagnosis.largest_error.has_value(), text.str() == verdict_text(verdict));
  for (const Bug bug : diagnosis.likely_bugs) show(name_in(kBugs, bug));
  if (const std::optional<CheckFailure>& failure = verdict.first_failure) {
    show(failure->problem.steps, failure->expected, failure->got, failure->got_text,
         failure->fraction, failure->replay, failure->passes_alone);
  }
}

void check_solvers() {
  const Grid grid{.boards = {Board(4)}, .steps = {1, 2}};
  show_check(
      check(grid, [](int n, int k, int row, int col) { return probability(n, k, row, col); }));
  show_check(check(grid, [](const Problem& problem) { return solve(problem) * 1.00001; }));
  show_check(check(Cases(grid), planted(Bug::extra_step), CheckOptions{1e-9, 0, true, {}},
                   [](const CheckedCase& checked) {
                     show(checked.problem.steps, checked.expected, checked.got, checked.passed);
                   }));
  for (const auto& bug : kBugs) {
    show(bug.name, static_cast<int>(bug.value), bug_in(planted(bug.value)) == bug.value,
         description_of(bug.value).empty(), planted(bug.value).arguments().back());
  }
  for (const Solver& solver : built_in_solvers({}))
    show(solver.arguments().back(), solver.method().has_value(), solver.name().empty());

  const Solver::BatchFunction by_table = [](const Batch& batch, const Progress& progress) {
    return Solver::Answers(solve(batch, ExactMethod::table, progress));
  };
  const auto notes = std::make_shared<SolverNotes>();
  const Solver stateful("mine",
                        Solver::Stateful{[&](const Solver::Upcoming&) { return by_table; },
                                         [](const Cases& cases) { show(cases.count()); }, notes},
                        {"--mine"});
  stateful.admit(grid);
  show(stateful.begin({})(batch_of({}), {})[0].values[0], bug_in(stateful).has_value(),
       Solver("mine", by_table)(batch_of({}))[0].values[0], stateful.arguments().front());

  std::stringbuf bytes("k,row,col,p\n1,0,0,0.25\n2,0,0,oops\n");
  const AnswerFile file(bytes, "mine.csv", AnswerContext{Moves(), Board(4), ""});
  show_check(check(file.cases(), file.solver()));
  std::ofstream("answers.txt") << "3 2 0 0 1/16\n";
  show(AnswerFile("answers.txt").cases().count());

  const OutsideOptions options{"{rows} {cols} {k} {row} {col}", 5};
  const Solver program = outside_solver("echo note >&2; echo word; echo more", options);
  show_check(check(grid_of({}), program));
  const SolverNotes& said = program.notes();
  show(said.words.front().second, said.ran_in_groups, said.printed_more, said.bad_ending.empty(),
       said.errors.size() < 100, takes_rectangles("true", options));
  try {
    std::ignore = check(grid, outside_solver("exit 3"));
  } catch (const SolverError& error) {
    show(to_string(error.problem().start), SolverError("why", {}).what());
  }
}

void run_experiments() {
  const ConvergeOptions options{
      {{SimMethod::walkers, 1000}, {SimMethod::walkers, 10'000}, {SimMethod::splitting, 100'000}},
      10,
      0.9,
      IntervalMethod::jeffreys,
      0.05,
      2,
      Machine{},
      nullptr};
  for (const Convergence& found : converge(lopsided(), options)) {
    const Slope slope = found.slope.value_or(Slope());
    show(found.problem.steps, name_in(kSimMethods, found.method), found.exact, slope.value,
         slope.low, slope.high, slope.confidence, found.why_no_slope.empty(),
         found.error_per_walk.value_or(0), to_string(found.walks_needed.value_or(0), 4));
    for (const BudgetResult& budget : found.budgets) {
      const Measured<double> bias = budget.relative_bias;
      show(budget.walks, bias.value, bias.standard_error.value_or(0), budget.relative_rmse.value,
           budget.relative_width.value, budget.coverage.value, to_string(budget.theory, 6),
           budget.exact_coverages.size(), budget.unfit.empty(), budget.seconds >= 0);
    }
  }
  converge(grid_of({}), {.replicates = 2}, [](const Convergence& found) { show(found.exact); });
  for (const auto& method : kSimMethods) {
    show(method.name, converge_budgets(method.value).size(), power_budgets(method.value).size(),
         converge_budgets(method.value).back().walks, power_budgets(method.value).back().walks);
  }
  const PowerOptions table{
      {power_budgets().front()}, {Bug::missing_move}, 2, 1, 1e-3, 1e-12, Machine{}, nullptr};
  for (const BugPower& row : power(small_grid(), table)) {
    const Detection& detection = row.detections.front();
    show(row.bug.has_value(), row.shows, detection.budget.walks, detection.caught,
         detection.smallest.has_value());
  }
}

void keep_and_report() {
  const Grid grid = grid_of(lopsided());
  std::ostringstream text;
  const Output csv{text, text, Format::csv, nullptr};
  const Run run{grid, EstimateOptions{.method = SimMethod::walkers}, Solver()};
  std::string reply;
  const Crew crew{1,
                  [&](int, const std::string& order) { reply = carry_out_order(order, Machine()); },
                  [&](int) { return reply; }};
  const std::vector<std::filesystem::path> parts{"part-1", "part-2"};
  for (const Shard shard : {Shard::parse("1/2"), Shard{2, 2}}) {
    Coordinator coordinator(RunStore(parts[shard.number - 1], run), shard, crew);
    show(name_in(kOutcomes, report_run(run, coordinator, Show::automatic, csv)), shard.count,
         coordinator.missing_share(), coordinator.reused_answers());
  }
  RunStore::merge(parts, "whole");
  const RunStore store(std::vector<std::filesystem::path>{"whole"});
  Coordinator reader(store);
  const Run again = reader.take_over(store.run(Machine{1}));
  show_estimate(estimate(lopsided(), std::get<EstimateOptions>(again.options)));
  reader.finish();
  show(RunStore::seed_in("whole").value_or(0), store.unfinished_shards().size(),
       again.cases.count(), name_in(kShows, Show::unresolved), name_in(kFormats, Format::junit));

  const ReportFolder folder("report", "my command");
  report_exact(grid, {}, {text, text, Format::text, &folder});
  report_distributions(grid, 3, csv);
  report_lifetimes(grid, csv);
  report_power(grid, {.budgets = {{SimMethod::walkers, 100}}, .replicates = 1}, csv);
  show(std::filesystem::exists(folder.index()), report_simulation(grid, {}, csv),
       report_convergence(grid, {.replicates = 2}, csv),
       report_validation(grid, {}, {}, Show::all, csv).passed(),
       report_check(grid, built_in_solvers(), {}, Show::none, csv).size(),
       report_run(run, Show::failed, csv) == Outcome::pass);
}

}  // namespace

/// Writes files into the working folder.
int main() try {
  describe_problems();
  describe_grids();
  solve_exactly();
  simulate_walks();
  validate_solvers();
  check_solvers();
  run_experiments();
  keep_and_report();
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
