#pragma once

#include "knightwalk/store/run.hpp"
