#pragma once

#include "knightwalk/model/cases.hpp"
