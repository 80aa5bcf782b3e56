// oscpack takes `long` for 64 bits with every compiler but Microsoft's and Borland's. This comes before its
// other headers, in its own files too.
#pragma once

#include <stddef.h> // for __int64

#define __BORLANDC__ // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <osc/OscTypes.h>
#undef __BORLANDC__
