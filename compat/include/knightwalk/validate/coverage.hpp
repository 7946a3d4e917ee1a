#pragma once

#include "knightwalk/stats/coverage.hpp"
