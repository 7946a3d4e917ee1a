#pragma once

#include <memory>

#include "store/src/ledger.hpp"

namespace knightwalk::store_detail {

/// Answers from the ledger what it holds of this solver's. The rest it asks and adds; or, if the
/// ledger cannot be written, throws CutShort without an error.
[[nodiscard]] Solver stored_solver(const Solver& solver, const std::shared_ptr<Ledger>& ledger);

}  // namespace knightwalk::store_detail
