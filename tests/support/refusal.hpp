#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>

namespace knightwalk::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The message with which `call` is refused.
template <class Call>
std::string refusal(const Call& call) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "it was accepted";
}

}  // namespace knightwalk::test
