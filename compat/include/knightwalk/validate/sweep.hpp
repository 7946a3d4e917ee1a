#pragma once

#include "knightwalk/experiments/sweep.hpp"
