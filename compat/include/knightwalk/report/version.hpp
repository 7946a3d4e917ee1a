#pragma once

#include "knightwalk/base/version.hpp"
