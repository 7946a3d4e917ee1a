#pragma once

#include "knightwalk/stats/interval.hpp"
