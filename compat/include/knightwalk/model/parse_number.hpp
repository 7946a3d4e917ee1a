#pragma once

#include "knightwalk/base/parse_number.hpp"
