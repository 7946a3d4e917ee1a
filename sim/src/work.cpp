#include "sim/src/work.hpp"

#include <utility>

#include "knightwalk/model/problem.hpp"
#include "sim/src/cost.hpp"

namespace knightwalk::sim_detail {
namespace {

void add_piece(PieceResult& sum, const PieceResult& piece) {
  if (auto* const tallies = std::get_if<std::vector<Tally>>(&sum)) {
    for (std::size_t i = 0; i < tallies->size(); ++i)
      (*tallies)[i] += std::get<std::vector<Tally>>(piece)[i];
    return;
  }
  std::vector<Replicates>& runs = as_replicates(sum);
  for (std::size_t i = 0; i < runs.size(); ++i)
    runs[i].add(std::get<std::vector<Probability>>(piece)[i]);
}

}  // namespace

std::vector<Replicates>& as_replicates(PieceResult& result) {
  if (const auto* const run = std::get_if<std::vector<Probability>>(&result)) {
    std::vector<Replicates> runs(run->size());
    for (std::size_t i = 0; i < runs.size(); ++i) runs[i].add((*run)[i]);
    result = std::move(runs);
  }
  return std::get<std::vector<Replicates>>(result);
}

StreamKey stream_key(const WorkRequest& work, const WorkRequest::Item& item, Start start) {
  const SimJob& job = item.job;
  Fingerprint hash = hash_of(job.board, job.moves);
  if (!start.is_uniform()) add_cell(hash, start);
  return {work.seed, hash.value(), 0, item.replicate,
          static_cast<std::uint32_t>(work.estimator->method())};
}

Sample JobSamples::operator[](std::size_t listed) const {
  if (const auto* const tallies = std::get_if<std::vector<Tally>>(&values))
    return Sample::of((*tallies)[listed]);
  if (const auto* const run = std::get_if<std::vector<Probability>>(&values))
    return {walks, (*run)[listed]};
  const auto& runs = std::get<std::vector<Replicates>>(values);
  Sample sample = Sample::of(runs[listed], walks);
  if (has_squares) sample.mean_square = runs[runs.size() / 2 + listed].mean();
  return sample;
}

std::vector<std::optional<JobSamples>> run_work(WorkRequest work, Executor& executor,
                                                const Progress& progress) {
  set_checked_seconds(work, executor);
  std::vector<WorkPiece> pieces;
  for (std::size_t item = 0; item < work.items.size(); ++item) {
    if (work.range_of(item).size() > 0) pieces.push_back({item, work.range_of(item)});
  }
  std::vector<std::optional<JobSamples>> sums(work.items.size());
  std::vector<std::uint64_t> done(work.items.size());
  const auto take = [&](const WorkPiece& piece, PieceResult result) {
    done[piece.item] += piece.range.size();
    if (auto& sum = sums[piece.item]) {
      add_piece(sum->values, result);
    } else {
      sum = {work.items[piece.item].job.walks, std::move(result), work.estimator->weighs_walks};
    }
  };
  executor.execute(work, pieces, take, progress);
  for (std::size_t item = 0; item < sums.size(); ++item) {
    if (done[item] != work.range_of(item).size()) sums[item].reset();
  }
  return sums;
}

}  // namespace knightwalk::sim_detail
