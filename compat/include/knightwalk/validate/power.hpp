#pragma once

#include "knightwalk/experiments/power.hpp"
