#pragma once

#include "knightwalk/library/commands.hpp"
