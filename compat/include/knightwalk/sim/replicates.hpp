#pragma once

#include "knightwalk/stats/replicates.hpp"
