#pragma once

#include "knightwalk/subjects/outside.hpp"
