#pragma once

#include "knightwalk/base/machine.hpp"
