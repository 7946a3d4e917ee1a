#include "knightwalk/sim/stream.hpp"

#include <Random123/philox.h>

namespace knightwalk {

void Stream::refill() {
  const auto words = r123::Philox4x64()({{counter_[0], counter_[1], counter_[2], counter_[3]}},
                                        {{key_[0], key_[1]}});
  words_ = {words[0], words[1], words[2], words[3]};
  left_ = words_.size();
  // The upper half of the last word counts the calls.
  counter_[3] += 1ULL << 32U;
  if (counter_[3] >> 32U == 0) ++counter_[0];
}

}  // namespace knightwalk
