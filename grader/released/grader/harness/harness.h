// Exercises that were written for the first release include this path.
#pragma once
#include "grader/exercise/harness/harness.h"
