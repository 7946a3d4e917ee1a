#pragma once

#include "knightwalk/experiments/converge.hpp"
