#pragma once

#include "knightwalk/stats/tolerance.hpp"
