#include "exact/src/chain/exact_rows.hpp"

#include <bit>

namespace knightwalk::exact_detail {

template <class Number>
void ExactRows<Number>::read_weights(State state, const Chain::Row& row) {
  if (listing_->unrounded)
    return listing_->unrounded->weights(listing_->original(state), row.to, row_.weights);
  const Chain::Matrix& all = listing_->chain.matrix();
  row_.weights.resize(row.to.size());
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    const double weight = row.weights[i];
    const std::uint64_t spelling = all.spellings.empty() ? 0 : all.spellings[all.first[state] + i];
    Known& known = known_.at(std::bit_cast<std::uint64_t>(weight) * 0x9E3779B97F4A7C15 >> 56U);
    if (known.weight != weight || known.spelling != spelling) {
      known = {weight, spelling,
               spelling == 0 ? as_written<Number>(weight)
                             : written_value<Number>(listing_->chain.written_weight(state, i))};
    }
    row_.weights[i] = known.value;
  }
}

template <class Number>
const ExactRow<Number>& ExactRows<Number>::operator()(State state) {
  const Chain::Row row = listing_->chain.row(state);
  read_weights(state, row);
  row_.to = row.to;
  row_.leak = row_.loop = row_.outflow = Number();
  for (std::size_t i = 0; i < row.to.size(); ++i)
    (row.to[i] == state ? row_.loop : row_.outflow) += row_.weights[i];
  if (row.leak > 0) {
    // A long float would lose too many digits of a small leak.
    row_.leak =
        row.leak > 1e-6 ? Number(1 - row_.total()) : Number(leak_of(listing_->chain, state));
    row_.outflow += row_.leak;
  }
  const bool has_rates = listing_->chain.has_rates();
  if (sgn(discount_) > 0) {
    const Number more = has_rates ? discount_ : Number(discount_ * row_.total());
    row_.leak += more;
    row_.outflow += more;
  }
  row_.unit = has_rates ? Number(1) : row_.total();
  return row_;
}

template class ExactRows<LongFloat>;
template class ExactRows<mpq_class>;

WholeRow::WholeRow(const ExactRow<mpq_class>& row) {
  const mpq_class sum = row.total();
  std::vector<mpq_class> chances = row.weights;
  for (mpq_class& chance : chances) total = lcm(total, (chance /= sum).get_den());
  for (const mpq_class& chance : chances)
    weights.emplace_back(total / chance.get_den() * chance.get_num());
}

mpq_class leak_of(const Chain& chain, State state) {
  mpq_class rest = 1;
  for (std::size_t i = 0; i < chain.row(state).to.size(); ++i)
    rest -= written_value(chain.written_weight(state, i));
  return rest;
}

}  // namespace knightwalk::exact_detail
