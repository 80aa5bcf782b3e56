// The top of the inspector: pause, step, restart, speed and scrubbing.
#pragma once

// Leaves that many em free at the end of its first row, which is the current one afterwards.
void time_bar_draw_controls(float reserved);
void time_bar_draw_timeline(void);
