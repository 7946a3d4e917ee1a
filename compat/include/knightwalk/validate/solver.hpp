#pragma once

#include "knightwalk/subjects/solver.hpp"
