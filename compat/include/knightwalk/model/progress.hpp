#pragma once

#include "knightwalk/base/progress.hpp"
