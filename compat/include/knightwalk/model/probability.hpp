#pragma once

#include "knightwalk/base/probability.hpp"
