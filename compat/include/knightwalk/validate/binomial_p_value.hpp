#pragma once

#include "knightwalk/stats/binomial_p_value.hpp"
