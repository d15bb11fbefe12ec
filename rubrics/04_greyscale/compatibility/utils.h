// Answers to the first problem set of Udacity's CS344 rely on the standard headers that its utils.h includes.
#pragma once

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>

#include_next <utils.h>
