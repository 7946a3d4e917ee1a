/// A mixture of starts as people type it: "Well*0.7,Ill*0.3", "0,0*1/3 3,3*2/3" or "a1*70%,h8*30%".
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "knightwalk/model/model.hpp"

namespace knightwalk::model_detail {

/// In double quotes, if the name could be taken for a keyword or for part of a mixture.
[[nodiscard]] std::string quoted_if_needed(const std::string& name);

[[nodiscard]] std::string mixture_text(const Start& mixture,
                                       const std::function<std::string(const Start&)>& name_of);

/// Throws BadInput.
[[nodiscard]] Start parse_mixture(std::string_view text, const Model& model, const ModelKind& kind);

}  // namespace knightwalk::model_detail
