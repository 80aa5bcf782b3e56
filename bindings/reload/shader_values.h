// The reload rule for uniforms: each keeps its running value unless what the top level sets it to has
// changed. An object that the save replaces hands on what it can, such as its particles or its painting.
#pragma once

#include "reload/plan.h"

// Puts every shader's values aside, so that the top level starts from none.
void shader_values_set_aside(void);
// After a first run: what the top level has set becomes the base.
void shader_values_adopt(void);
// After a later one. Call it before the plan is applied.
void shader_values_merge(const Plan *plan);
// Lets go of what was put aside, where no merge follows.
void shader_values_let_go(void);
