/// The mesh of counts/mesh.hpp, with an estimate for each state.
#pragma once

#include "sim/src/chains/row_draw.hpp"
#include "sim/src/chains/transitions.hpp"

namespace knightwalk::sim_detail {

class StateMesh {
 public:
  /// The transitions must outlive it.
  StateMesh(const Transitions& transitions, const StreamKey& key, std::uint64_t population);

  void step(int threads);

  [[nodiscard]] const std::vector<Probability>& values() const { return now_; }
  [[nodiscard]] Probability from(Start start) const;

 private:
  [[nodiscard]] Probability mean_over_walkers(const Chain::Row& row, RowDraw& draw,
                                              Binomial& binomial) const;

  const Transitions* transitions_;
  StreamKey key_;
  std::uint64_t population_;
  std::uint64_t step_ = 0;
  std::vector<Probability> now_;
  std::vector<Probability> before_;
};

}  // namespace knightwalk::sim_detail
