#pragma once

#include "policy/features/conditions.hpp"
