#pragma once

#include "knightwalk/subjects/planted.hpp"
