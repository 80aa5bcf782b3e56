// Shows the state's environment behind everything.
#pragma once

// It is drawn at once, and again before the next mesh if the camera has been changed by then.
void sky_show(void);
void sky_before_mesh(void);
