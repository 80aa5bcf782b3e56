#include "inspector/ui/ui_private.h"

#include <imgui_internal.h>
#include <stdarg.h>

namespace {

const float TOOLTIP_WIDTH = 20; // em
const double TOOLTIP_DELAY = 0.3;

// ImGui takes a size of 0 to mean something else.
float fitted(float em, float room) {
  return ImMax(em > 0 ? ui_pixels(em) : ImFloor((room + em) * ui_em()), 1.0F);
}

bool labelled_button(const char *label, UiTone tone, bool is_main) {
  ImVec2 padding = ImGui::GetStyle().FramePadding;
  padding.x = ImFloor(padding.x * 1.4F);
  bool clicked =
      ui_blank_button(label, ImVec2(ImGui::CalcTextSize(label).x + 2 * padding.x, ImGui::GetFrameHeight()));
  if (is_main) ui_fill_item(ImGui::GetColorU32(ImGuiCol_Header));
  if (!is_main || ImGui::IsItemHovered())
    ui_fill_item(ui_item_color(ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive));
  ImVec2 corner = ImGui::GetItemRectMin();
  ui_draw_text(ImVec2(corner.x + padding.x, corner.y + padding.y), tone, label);
  return clicked;
}

ImVec2 text_position() {
  const ImGuiWindow *window = ImGui::GetCurrentWindow();
  return ImVec2(window->DC.CursorPos.x, window->DC.CursorPos.y + window->DC.CurrLineTextBaseOffset);
}

// The first line of `text`, ending in an ellipsis if it would pass `right`. Returns whether any was left out.
bool draw_clipped(ImVec2 at, float right, UiTone tone, const char *text) {
  const char *end = text + strcspn(text, "\n");
  ImVec2 size = ImGui::CalcTextSize(text, end);
  if (*end) size.x = FLT_MAX;
  ImGui::PushStyleColor(ImGuiCol_Text, ui_tone_color(tone));
  ImVec2 corner(right, at.y + 2 * ui_em());
#if IMGUI_VERSION_NUM >= 19200
  ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), at, corner, right, text, end, &size);
#else
  ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), at, corner, right, right, text, end, &size);
#endif
  ImGui::PopStyleColor();
  return size.x > right - at.x;
}

float right_edge() { return ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x; }

int recall(ImGuiInputTextCallbackData *field) {
  UiPrompt *prompt = static_cast<UiPrompt *>(field->UserData);
  int wanted = ImClamp(prompt->recalled + (field->EventKey == ImGuiKey_UpArrow ? 1 : -1), 0, prompt->count);
  if (wanted == prompt->recalled) return 0;
  prompt->recalled = wanted;
  field->DeleteChars(0, field->BufTextLen);
  if (wanted > 0) field->InsertChars(0, prompt->history[wanted - 1]);
  return 0;
}

void remember(UiPrompt *prompt) {
  if (prompt->count == 0 || strcmp(prompt->history[0], prompt->typed) != 0) {
    memmove(prompt->history[1], prompt->history[0], sizeof prompt->history - UI_PROMPT_BYTES);
    memcpy(prompt->history[0], prompt->typed, UI_PROMPT_BYTES);
    prompt->count = ImMin(prompt->count + 1, int(UI_PROMPT_HISTORY));
  }
  prompt->typed[0] = '\0';
  prompt->recalled = 0;
}

} // namespace

float ui_pixels(float em) { return ImFloor(em * ui_em()); }

void ui_draw_text(ImVec2 at, UiTone tone, const char *text) {
  ImGui::GetWindowDrawList()->AddText(at, ImGui::GetColorU32(ui_tone_color(tone)), text);
}

bool ui_blank_button(const char *name, ImVec2 size) {
  ImGuiWindow *window = ImGui::GetCurrentWindow();
  // So that text after it on the row lines up with the text in it.
  if (size.y == ImGui::GetFrameHeight() && !window->SkipItems) ImGui::AlignTextToFramePadding();
  ui_push_id(name);
  bool clicked = ImGui::InvisibleButton("button", ImVec2(ImMax(size.x, 1.0F), ImMax(size.y, 1.0F)));
  ui_pop_id();
  ui_note(name);
  return clicked;
}

void ui_fill_item(ImU32 color) {
  ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), color,
                                            ImGui::GetStyle().FrameRounding);
}

ImU32 ui_item_color(ImGuiCol idle, ImGuiCol hovered, ImGuiCol active) {
  if (ImGui::IsItemActive()) return ImGui::GetColorU32(active);
  return ImGui::GetColorU32(ImGui::IsItemHovered() ? hovered : idle);
}

void ui_text(UiTone tone, const char *text) {
  ImGui::PushStyleColor(ImGuiCol_Text, ui_tone_color(tone));
  ImGui::TextUnformatted(text);
  ImGui::PopStyleColor();
  ui_note(text);
}

void ui_textf(UiTone tone, const char *format, ...) { // NOLINT(cert-dcl50-cpp): its callers are C
  ImGuiTextBuffer text;
  va_list arguments;
  va_start(arguments, format);
  text.appendfv(format, arguments);
  va_end(arguments);
  ui_text(tone, text.c_str());
}

void ui_wrapped(UiTone tone, const char *text) {
  ImGui::PushTextWrapPos(0);
  ui_text(tone, text);
  ImGui::PopTextWrapPos();
}

void ui_clipped(UiTone tone, const char *text) {
  if (ImGui::GetCurrentWindow()->SkipItems) return;
  ImVec2 at = text_position();
  float right = right_edge();
  ImVec2 size(ImMin(ImGui::CalcTextSize(text).x, right - at.x), ui_em());
  ImGui::ItemSize(size, 0);
  if (!ImGui::ItemAdd(ImRect(at.x, at.y, at.x + size.x, at.y + size.y), 0)) return;
  ui_note(text);
  if (draw_clipped(at, right, tone, text)) ui_tooltip(text);
}

void ui_right(UiTone tone, const char *text) {
  float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text).x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImMax(spare, 0.0F));
  ui_text(tone, text);
}

void ui_heading(const char *text) {
  ui_space(0);
  ui_clipped(UI_DIM, text);
  ImVec2 end = ImGui::GetItemRectMax();
  float left = end.x + ui_pixels(0.6F), y = end.y - ui_pixels(0.5F);
  if (left < right_edge())
    ImGui::GetWindowDrawList()->AddLine(ImVec2(left, y), ImVec2(right_edge(), y),
                                        ImGui::GetColorU32(ImGuiCol_Separator));
}

void ui_push_code_font() { ImGui::PushFont(ui_code_font()); }

void ui_pop_font() { ImGui::PopFont(); }

void ui_tooltip(const char *text) {
  static struct {
    float x, y;
    double since;
  } resting;
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  ImVec2 mouse = ImGui::GetMousePos();
  if (mouse.x != resting.x || mouse.y != resting.y || ImGui::IsAnyMouseDown())
    resting.since = ImGui::GetTime();
  resting.x = mouse.x;
  resting.y = mouse.y;
  if (ImGui::GetTime() - resting.since < TOOLTIP_DELAY) return;
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1); // or it would fade with a disabled widget
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ImMin(ui_pixels(TOOLTIP_WIDTH), ImGui::GetIO().DisplaySize.x - ui_pixels(2)));
  ui_text(UI_PLAIN, text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
  ImGui::PopStyleVar();
}

bool ui_button(const char *label) { return labelled_button(label, UI_PLAIN, false); }

bool ui_main_button(const char *label) { return labelled_button(label, UI_ACCENT, true); }

bool ui_checkbox(const char *label, bool *on) {
  float side = ui_em(), indent = side + ui_pixels(0.5F), top = ImGui::GetStyle().FramePadding.y;
  bool clicked =
      ui_blank_button(label, ImVec2(indent + ImGui::CalcTextSize(label).x, ImGui::GetFrameHeight()));
  *on ^= clicked;
  ImVec2 corner(ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + top);
  ImDrawList *list = ImGui::GetWindowDrawList();
  list->AddRectFilled(
      corner, ImVec2(corner.x + side, corner.y + side),
      *on ? ImGui::GetColorU32(ImGuiCol_CheckMark)
          : ui_item_color(ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_ButtonActive),
      ImGui::GetStyle().GrabRounding);
  if (*on)
    ImGui::RenderCheckMark(list, ImVec2(corner.x + side * 0.18F, corner.y + side * 0.18F),
                           ImGui::GetColorU32(ImGuiCol_WindowBg), side * 0.64F);
  ui_draw_text(ImVec2(corner.x + indent, corner.y), UI_PLAIN, label);
  return clicked;
}

bool ui_selectable(const char *label, bool selected) {
  ImVec2 at = text_position();
  float right = right_edge();
  ui_push_id(label);
  bool clicked = ImGui::Selectable("##row", selected,
                                   ImGui::TableGetColumnCount() ? ImGuiSelectableFlags_SpanAllColumns : 0);
  ui_pop_id();
  ui_note(label);
  if (ImGui::IsItemVisible() && draw_clipped(at, right, UI_PLAIN, label)) ui_tooltip(label);
  return clicked;
}

void ui_push_disabled(bool disabled) { ImGui::BeginDisabled(disabled); }

void ui_pop_disabled() { ImGui::EndDisabled(); }

const char *ui_prompt(const char *hint, UiPrompt *prompt) {
  ui_push_id(hint);
  ImGui::SetNextItemWidth(-FLT_MIN);
  bool entered = ImGui::InputTextWithHint(
      "##field", hint, prompt->typed, UI_PROMPT_BYTES,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory, recall, prompt);
  ui_pop_id();
  ui_note(hint);
  if (!entered) return nullptr;
  ImGui::SetKeyboardFocusHere(-1);
  ui_unsettle();
  if (!prompt->typed[0]) return nullptr;
  remember(prompt);
  return prompt->history[0];
}

void ui_same_line() { ImGui::SameLine(); }

void ui_space(float height) { ImGui::Dummy(ImVec2(0, ui_pixels(height))); }

void ui_separator() {
  ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddLine(at, ImVec2(right_edge(), at.y), ImGui::GetColorU32(ImGuiCol_Separator));
  ImGui::Dummy(ImVec2(0, 1));
}

void ui_align_with_controls() { ImGui::AlignTextToFramePadding(); }

// ImGui's own hash of a string starts afresh at each `###`.
void ui_push_id(const char *id) { ImGui::PushID(int(ImHashData(id, strlen(id)))); }

void ui_push_number(int id) { ImGui::PushID(id); }

void ui_pop_id() { ImGui::PopID(); }

float ui_room_width() { return ImGui::GetContentRegionAvail().x / ui_em(); }

float ui_row_height() { return ImGui::GetFrameHeightWithSpacing() / ui_em(); }

float ui_em() { return ImGui::GetFontSize(); }

bool ui_begin_table(const char *id, int columns, const float *widths) {
  ui_push_id(id);
  if (!ImGui::BeginTable("table", columns, ImGuiTableFlags_NoSavedSettings)) {
    ui_pop_id();
    return false;
  }
  for (int i = 0; i < columns; i++)
    ImGui::TableSetupColumn(
        nullptr, widths[i] > 0 ? ImGuiTableColumnFlags_WidthFixed : ImGuiTableColumnFlags_WidthStretch,
        widths[i] > 0 ? ui_pixels(widths[i]) : 1);
  return true;
}

void ui_cell() { ImGui::TableNextColumn(); }

void ui_end_table() {
  ImGui::EndTable();
  ui_pop_id();
}

// The region is no taller than what it held in the last frame, so that the inspector can be too.
bool ui_begin_scroll(const char *id, float height, bool follows) {
  ui_push_id(id);
  float held = ImGui::GetStateStorage()->GetFloat(ImGui::GetID("held"), ui_em());
  float most = ImMax(fitted(height, ui_room_height()), ImGui::GetFrameHeight());
  if (!ImGui::BeginChild("scroll", ImVec2(0, ImClamp(held, 1.0F, most)))) {
    ImGui::EndChild();
    ui_pop_id();
    return false;
  }
  if (follows && ImGui::GetScrollY() >= ImGui::GetScrollMaxY()) ImGui::SetScrollY(1e6F);
  return true;
}

void ui_end_scroll() {
  const ImGuiWindowTempData &layout = ImGui::GetCurrentWindow()->DC;
  float height = ImFloor(layout.CursorMaxPos.y - layout.CursorStartPos.y);
  ImGui::EndChild();
  float *held = ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("held"));
  if (*held != height) ui_unsettle();
  *held = height;
  ui_pop_id();
}
