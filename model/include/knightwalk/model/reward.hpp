/// What a walk earns in each step.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace knightwalk {

/// A step earns the reward of the place where it begins, and that of its transition. With
/// rates, a place's reward is earned for each unit of time. Each value stands for its shortest
/// decimal, and may have either sign. Immutable and cheap to copy.
class Reward {
 public:
  /// Only a chain's transitions have rewards.
  struct Transition {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    double value = 0;
  };

  /// 1 for each step, on any model, so that the total is the lifetime.
  [[nodiscard]] static Reward time();
  /// `of_places` has a value for each state, or for each cell in reading order; or else it is
  /// empty. Throws BadInput for a repeated transition, and for a value that is neither 0 nor of a
  /// size from kLeastReward to kMaxReward.
  Reward(std::string name, std::vector<double> of_places,
         std::vector<Transition> of_transitions = {});

  /// One that a model works out as it goes. The bounds may be infinite.
  [[nodiscard]] static Reward of_the_model(std::string name, double least, double most,
                                           bool has_transitions);
  /// The same, in which those values stand for fractions such as "1/3".
  [[nodiscard]] Reward with_fractions(std::map<double, std::string> fractions) const;

  /// What results call it.
  [[nodiscard]] const std::string& name() const { return values_->name; }
  [[nodiscard]] bool is_time() const { return values_->is_time; }
  /// If so, it has neither places nor transitions to list.
  [[nodiscard]] bool is_of_the_model() const { return values_->is_of_the_model; }
  [[nodiscard]] bool is_earned_by_transitions() const { return values_->has_transitions; }
  [[nodiscard]] const std::map<double, std::string>& fractions() const {
    return values_->fractions;
  }
  [[nodiscard]] std::span<const double> places() const { return values_->places; }
  /// Ascending, and without those of 0.
  [[nodiscard]] std::span<const Transition> transitions() const { return values_->transitions; }

  /// By a state's number, or by Board::index_of(), which is not checked.
  [[nodiscard]] double of_place(std::size_t index) const {
    if (values_->places.empty()) return is_time() ? 1 : 0;
    return values_->places[index];
  }
  [[nodiscard]] double of_transition(std::uint32_t from, std::uint32_t to) const {
    return values_->transitions.empty() ? 0 : find(from, to);
  }

  /// Bounds on what one step earns. The least is at most 0, and the most at least 0.
  [[nodiscard]] double least() const { return values_->least; }
  [[nodiscard]] double most() const { return values_->most; }
  /// If so, a total may be far smaller than its terms.
  [[nodiscard]] bool has_both_signs() const { return least() < 0 && most() > 0; }
  /// A hash of the values, without the name.
  [[nodiscard]] std::uint64_t fingerprint() const { return values_->fingerprint; }

 private:
  struct Values {
    std::string name{};
    std::vector<double> places{};
    std::vector<Transition> transitions{};
    std::map<double, std::string> fractions{};
    bool is_time = false;
    bool is_of_the_model = false;
    bool has_transitions = false;
    double least = 0;
    double most = 0;
    std::uint64_t fingerprint = 0;
  };

  explicit Reward(Values values) : values_(std::make_shared<const Values>(std::move(values))) {}
  static Values checked(Values values);
  [[nodiscard]] double find(std::uint32_t from, std::uint32_t to) const;

  std::shared_ptr<const Values> values_;
};

/// Throws BadInput unless a reward may have that value.
void require_reward(double value);

}  // namespace knightwalk
