#pragma once

// Include this before <hwy/foreach_target.h>, which compiles the including file once for each instruction
// set; train/adamw.cpp shows the pattern. A CPU older than AVX2 gets Highway's portable code, and arm64
// gets NEON, which halves the time of a build.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
