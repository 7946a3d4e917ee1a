#include "report/src/web/board_table.hpp"

#include <algorithm>
#include <cmath>

namespace knightwalk::report_detail {

const Evidence* sharpest_of(const JudgedCase& judged) {
  const Evidence* best = nullptr;
  for (const Evidence& evidence : judged.evidence) {
    if (!evidence.is_missing() && (best == nullptr || evidence.detectable < best->detectable))
      best = &evidence;
  }
  return best;
}

double relative_error(Probability got, Probability truth) {
  if (got == truth) return 0;
  if (truth.is_zero() || !std::isfinite(got.mantissa())) return 1;
  return std::min(std::abs((got / truth).to_double() - 1), 1e300);
}

void BoardTable::add(const JudgedCase& judged) {
  const auto is_its_own = [&](const Entry& entry) {
    return entry.board == judged.problem.board && entry.moves == judged.problem.moves;
  };
  if (entries_.empty() || !is_its_own(entries_[current_])) {
    current_ = std::find_if(entries_.begin(), entries_.end(), is_its_own) - entries_.begin();
    if (current_ == entries_.size())
      entries_.push_back({judged.problem.board, judged.problem.moves});
  }
  Entry& entry = entries_[current_];
  ++entry.cases;
  entry.rejected += judged.outcome == Outcome::fail ? 1 : 0;
  const Evidence* const best = sharpest_of(judged);
  if (best == nullptr) return;
  entry.worst_error = std::max(entry.worst_error, relative_error(judged.got, best->estimate));
  if (judged.certainty == Certainty::uncertain)
    entry.detectable = std::max(entry.detectable, best->detectable);
}

std::vector<Fields> BoardTable::rows() const {
  std::vector<Fields> rows;
  rows.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    rows.push_back({{"board", board_name(entry.board)},
                    {"moves", entry.board.chain() != nullptr ? "" : to_string(entry.moves)},
                    {"cases", entry.cases},
                    {"rejected", entry.rejected},
                    {"worst_error", significant(entry.worst_error, 2)},
                    {"detectable_error", significant(entry.detectable, 2)}});
  }
  return rows;
}

}  // namespace knightwalk::report_detail
