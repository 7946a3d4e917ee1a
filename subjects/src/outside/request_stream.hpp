#pragma once

#include <optional>
#include <utility>

#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk::subjects_detail {

/// What a program is asked, in order. A copy goes on from the same place.
class RequestStream {
 public:
  explicit RequestStream(Simulator::Requests requests)
      : requests_(std::move(requests)), current_(requests_()) {}

  [[nodiscard]] bool is_done() const { return !current_; }
  [[nodiscard]] const RunRequest& current() const { return *current_; }
  void advance() { current_ = requests_(); }

 private:
  Simulator::Requests requests_;
  std::optional<RunRequest> current_;
};

}  // namespace knightwalk::subjects_detail
