/// The largest inputs that knightwalk takes.
#pragma once

#include <cstdint>

#include "knightwalk/base/errors.hpp"

namespace knightwalk {

inline constexpr int kMaxSide = 10'000;
inline constexpr std::int64_t kMaxCells = 100'000'000;
inline constexpr std::uint64_t kMaxLayouts = 1'000'000;
/// The least hazard that is not 0.
inline constexpr double kLeastHazard = 1e-100;
inline constexpr int kMaxMoves = 256;
inline constexpr int kMaxOffset = 1'000;
inline constexpr int kMaxWeight = 1'000'000;
inline constexpr std::uint32_t kMaxStates = 100'000'000;
inline constexpr std::uint32_t kMaxTransitions = 500'000'000;
/// The least chance of a chain's transition, other than 0.
inline constexpr double kLeastChance = 1e-300;
/// The least and the greatest rate in continuous time, other than 0; and the same for a time.
inline constexpr double kLeastRate = 1e-100;
inline constexpr double kMaxRate = 1e30;
inline constexpr double kLeastTime = 1e-30;
inline constexpr double kMaxTime = 1e30;
/// The least and the greatest size of a reward, other than 0; and the same for a discount.
inline constexpr double kLeastReward = 1e-100;
inline constexpr double kMaxReward = 1e100;
inline constexpr double kLeastDiscount = 1e-12;
inline constexpr double kMaxDiscount = 1e6;
/// Of a model in the PRISM language. An expression is nested so deep in its text, and has the
/// next two limits with its formulas written out.
inline constexpr std::size_t kMaxModelBytes = 1U << 20U;
inline constexpr int kMaxNesting = 100;
inline constexpr std::uint32_t kMaxExpressionDepth = 500;
inline constexpr std::uint64_t kMaxExpressionTerms = 100'000;
inline constexpr std::size_t kMaxVariables = 2'000;
inline constexpr std::size_t kMaxInitialStates = 100'000;
inline constexpr std::size_t kMaxSweptModels = 10'000;
/// What the exact methods list of such a model, and of one of its states.
inline constexpr std::size_t kMaxListedStates = 20'000'000;
inline constexpr std::size_t kMaxSuccessors = 1'000'000;

inline constexpr int kMaxThreads = 1'024;
/// What a problem may ask for. Each method has its own, lower, limit.
inline constexpr std::int64_t kMaxSteps = 1'000'000'000'000;
/// The limit of the methods that take one step at a time.
inline constexpr std::int64_t kMaxStepsOneByOne = 1'000'000;
/// How many different step counts one run may report.
inline constexpr std::int64_t kMaxListedSteps = 2'000'000;
inline constexpr std::uint64_t kMaxWalks = 1'000'000'000'000'000'000;
inline constexpr std::uint64_t kMaxCases = 100'000'000;
/// The limits of an answers file. The first also holds for a chain, and an outside solver's output.
inline constexpr std::uint64_t kMaxLineBytes = 65'536;
inline constexpr std::uint64_t kMaxAnswerBytes = 1U << 30U;
/// A job that is estimated to take longer is refused.
inline constexpr double kMaxSeconds = 7 * 24 * 3600;

}  // namespace knightwalk
