#pragma once

#include "knightwalk/model/grid.hpp"
