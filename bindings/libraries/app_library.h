// The part of the `app` table that a run of the top level has to know about.
#pragma once

// These bracket a good run, so that a setting which the sketch no longer asks for goes back to its default.
void app_library_begin_top_level(void);
void app_library_end_top_level(void);
