// The key that asks why the picture is black.
#pragma once

// Opens the Check panel, and examines the frame. Call it between frames.
void check_panel_examine(void);
