// How a panel asks for the window to be painted again.
#pragma once

#include <stdbool.h>

// Something that the inspector shows has changed.
void inspector_refresh(void);
// A panel has changed what the sketch draws: a paused frame is drawn again, without advancing.
void inspector_redraw(void);

bool refresh_is_wanted(void);
void refresh_note_painting(void);
