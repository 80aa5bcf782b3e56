// A generated tune, for a shader whose music is not at hand.
#pragma once

#include "sound/samples.h"

// It is made to loop. The caller has the one share.
Samples *stand_in_tune(Error *error);
