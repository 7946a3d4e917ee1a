#pragma once

#include "knightwalk/base/named.hpp"
