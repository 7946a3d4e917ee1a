#pragma once

#include "knightwalk/model/start_rule.hpp"
