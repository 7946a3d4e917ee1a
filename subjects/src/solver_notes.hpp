#pragma once

#include <string_view>

#include "knightwalk/base/text.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk::subjects_detail {

/// Notes a word that stood in the place of an answer. Only the first few are kept.
inline void note_word(SolverNotes& notes, const Problem& problem, std::string_view word) {
  constexpr std::size_t kMostWords = 100;
  if (notes.words.size() < kMostWords) notes.words.emplace_back(problem, in_quotes(word));
}

}  // namespace knightwalk::subjects_detail
