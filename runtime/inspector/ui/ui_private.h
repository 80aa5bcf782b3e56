// What the files that hold Dear ImGui share. C++ only.
#pragma once

#include "inspector/ui/ui.h"

#include <imgui.h>

#if !defined(IMGUI_VERSION_NUM) || IMGUI_VERSION_NUM < 18600
#error "Luster needs Dear ImGui 1.86 or later. docs/install.md lists the versions that have been tried."
#endif

// A whole number of them.
float ui_pixels(float em);
ImVec4 ui_tone_color(UiTone tone);
// Draws text as it is, where ImGui's own labels would stop at a `##`. It takes no room.
void ui_draw_text(ImVec2 at, UiTone tone, const char *text);
// Lists the last item under this name, for the `inspector` control command. Every widget calls it.
void ui_note(const char *text);
// An item of that size that the caller paints. Returns whether it was clicked.
bool ui_blank_button(const char *name, ImVec2 size);
// A rounded box behind the last item.
void ui_fill_item(ImU32 color);
// Of the three, the one that suits what the mouse is doing to the last item.
ImU32 ui_item_color(ImGuiCol idle, ImGuiCol hovered, ImGuiCol active);
// Has the frame laid out again before it is shown, because a size was not yet known.
void ui_unsettle();
// Fonts, colours and spacing, for that many pixels in a logical unit.
void ui_apply_theme(float density);
ImFont *ui_code_font();
