#pragma once

#include "knightwalk/store/coordinator.hpp"
