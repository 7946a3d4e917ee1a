#pragma once

#include "knightwalk/store/store.hpp"
