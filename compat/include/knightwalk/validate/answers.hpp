#pragma once

#include "knightwalk/subjects/answers.hpp"
