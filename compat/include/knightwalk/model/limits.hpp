#pragma once

#include "knightwalk/base/limits.hpp"
