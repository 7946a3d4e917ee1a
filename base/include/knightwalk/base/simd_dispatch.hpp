/// For the modules' kernel files, after <hwy/highway.h>: picks the version of an exported function
/// for one InstructionSet. Highway's own dispatch goes by a global choice.
#pragma once

#include "knightwalk/base/machine.hpp"

// NOLINTBEGIN(*-macro-usage): Highway pastes the function's name into its table's.
#if (HWY_TARGETS & (HWY_TARGETS - 1)) == 0
#define KNIGHTWALK_DISPATCH(function, set) HWY_STATIC_DISPATCH(function)
#else
#define KNIGHTWALK_DISPATCH(function, set) HWY_DISPATCH_TABLE(function)[(set).dispatch_index()]
#endif
// NOLINTEND(*-macro-usage)
