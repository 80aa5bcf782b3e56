// The key that asks why the picture is black.
#pragma once

// Opens the Check panel, and checks the frame. Call it between frames.
void check_panel_start(void);
