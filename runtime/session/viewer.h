// A shader or a model named on the command line, as a client of the frame loop.
#pragma once

#include "assets/model.h"
#include "session/client.h"
#include "session/companions.h"

extern const Client VIEWER_CLIENT;

// Whether a frame of the running viewer may depend on those before it, given no input.
bool viewer_carries_state(void);
// NULL unless the viewer is showing one.
const Model *viewer_model(void);
// All zeros unless the viewer is running.
CompanionFacts viewer_companions(void);
