// Exercises that were written for the first release include this path.
#pragma once
#include "grader/exercise/on_cpu.h"
