#pragma once

#include "knightwalk/sim/method_budget.hpp"
