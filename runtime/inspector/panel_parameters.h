// The panel of parameters.
#pragma once

// Opens the inspector on the parameters, the first time that a sketch has any.
void parameters_panel_offer(void);
