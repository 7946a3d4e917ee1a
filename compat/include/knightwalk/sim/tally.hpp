#pragma once

#include "knightwalk/stats/tally.hpp"
