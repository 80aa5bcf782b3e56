#include "inspector/ui/ui_private.h"

extern "C" {
#include "inspector/ui/ui_frame.h"
#include "os/clock.h"
#include "window/input.h"
#include "window/window.h"
}

#include <backends/imgui_impl_opengl3.h>
#include <imgui_internal.h>

namespace {

const struct {
  ImGuiKey key;
  const char *name;
} KEYS[] = {
    {ImGuiKey_Tab, "tab"},
    {ImGuiKey_LeftArrow, "left"},
    {ImGuiKey_RightArrow, "right"},
    {ImGuiKey_UpArrow, "up"},
    {ImGuiKey_DownArrow, "down"},
    {ImGuiKey_Home, "home"},
    {ImGuiKey_End, "end"},
    {ImGuiKey_Insert, "insert"},
    {ImGuiKey_Delete, "delete"},
    {ImGuiKey_Backspace, "backspace"},
    {ImGuiKey_Enter, "enter"},
    {ImGuiKey_Escape, "escape"},
    {ImGuiKey_A, "a"},
    {ImGuiKey_C, "c"},
    {ImGuiKey_V, "v"},
    {ImGuiKey_X, "x"},
    {ImGuiKey_Y, "y"},
    {ImGuiKey_Z, "z"},
};

#ifdef IMGUI_IMPL_OPENGL_ES3
const char GLSL_VERSION[] = "#version 300 es";
#else
const char GLSL_VERSION[] = "#version 330 core";
#endif

struct Note {
  int text; // where it starts in `note_texts`
  ImRect box;
};

struct {
  ImVector<Note> notes;
  ImVector<char> note_texts, pasted;
  float theme_density;
  double last_frame_at;
  bool settled;
} ui;

// Keys became events in 1.87, and their modifiers got today's names in 1.89.
#if IMGUI_VERSION_NUM >= 18900
void set_up_keys(ImGuiIO &io) { io.ConfigInputTrickleEventQueue = false; }

void set_key(ImGuiIO &io, int button, bool down) {
  for (const auto &key : KEYS)
    if (button == input_button(key.name)) io.AddKeyEvent(key.key, down);
  if (button == input_button("ctrl")) io.AddKeyEvent(ImGuiMod_Ctrl, down);
  if (button == input_button("shift")) io.AddKeyEvent(ImGuiMod_Shift, down);
  if (button == input_button("alt")) io.AddKeyEvent(ImGuiMod_Alt, down);
}
#else
void set_up_keys(ImGuiIO &io) {
  for (const auto &key : KEYS) io.KeyMap[key.key] = input_button(key.name);
}

void set_key(ImGuiIO &io, int button, bool down) {
  io.KeysDown[button] = down;
  io.KeyCtrl = io.KeysDown[input_button("ctrl")];
  io.KeyShift = io.KeysDown[input_button("shift")];
  io.KeyAlt = io.KeysDown[input_button("alt")];
}
#endif

bool has_popup() { return !GImGui->OpenPopupStack.empty(); }

// ImGui drops a comma from a number, which would make 5 of 0,005.
uint32_t as_meant(uint32_t character) {
  bool is_number = ImGui::TempInputIsActive(GImGui->ActiveId);
  return character == ',' && is_number ? '.' : character;
}

const char *read_clipboard(void * /*unused*/) {
  const char *text = window_clipboard();
  if (!text) return nullptr;
  ui.pasted.resize(int(strlen(text)) + 1);
  for (int i = 0; i < ui.pasted.Size; i++) ui.pasted[i] = char(as_meant(uint8_t(text[i])));
  return ui.pasted.Data;
}

} // namespace

bool ui_open(Error *error) {
  IMGUI_CHECKVERSION();
  ImGui::CreateContext();
  if (!ImGui_ImplOpenGL3_Init(GLSL_VERSION)) {
    ImGui::DestroyContext();
    return error_set(error, "the inspector cannot open: Dear ImGui could not load libGL");
  }
  ImGuiIO &io = ImGui::GetIO();
  io.IniFilename = io.LogFilename = nullptr;
  // Nothing moves by itself, so a paused window can rest; and the desktop repeats keys.
  io.ConfigInputTextCursorBlink = false;
  set_up_keys(io);
  io.GetClipboardTextFn = read_clipboard;
  io.SetClipboardTextFn = [](void *, const char *text) { window_set_clipboard(text); };
  ui.theme_density = 0;
  return true;
}

void ui_close() {
  ui.notes.clear();
  ui.note_texts.clear();
  ui.pasted.clear();
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void ui_move_mouse(float x, float y) { ImGui::GetIO().MousePos = ImVec2(x, y); }

void ui_lose_mouse() { ui_move_mouse(-FLT_MAX, -FLT_MAX); }

void ui_set_button(int button, bool down) {
  ImGuiIO &io = ImGui::GetIO();
  if (button < INPUT_MOUSE_BUTTONS)
    io.MouseDown[button] = down;
  else
    set_key(io, button, down);
}

void ui_scroll(float x, float y) {
  ImGui::GetIO().MouseWheelH += x;
  ImGui::GetIO().MouseWheel += y;
}

void ui_type(uint32_t character) { ImGui::GetIO().AddInputCharacter(as_meant(character)); }

bool ui_claims_point(float x, float y) {
  for (const ImGuiWindow *window : GImGui->Windows)
    if (window->Active && !window->Hidden && !(window->Flags & ImGuiWindowFlags_NoMouseInputs) &&
        window->OuterRectClipped.Contains(ImVec2(x, y)))
      return true;
  return has_popup();
}

bool ui_mouse_on_picture(float *x, float *y) {
  const ImGuiIO &io = ImGui::GetIO();
  *x = io.MousePos.x;
  *y = io.MousePos.y;
  return !io.WantCaptureMouse && ImRect(ImVec2(), io.DisplaySize).Contains(io.MousePos);
}

bool ui_is_typing() { return GImGui->ActiveId && GImGui->ActiveId == GImGui->InputTextState.ID; }

bool ui_dismiss_popup() {
  if (!has_popup()) return false;
  ImGui::ClosePopupToLevel(GImGui->OpenPopupStack.Size - 1, true);
  return true;
}

void ui_let_go() {
  while (ui_dismiss_popup()) {
  }
  ImGui::ClearActiveID();
  for (bool &down : ImGui::GetIO().MouseDown) down = false;
}

void ui_begin_frame(int width, int height, float density) {
  if (density != ui.theme_density) {
    ImGui_ImplOpenGL3_DestroyDeviceObjects(); // the font's texture is one
    ui_apply_theme(ui.theme_density = density);
  }
  ImGuiIO &io = ImGui::GetIO();
  double now = clock_now();
  io.DeltaTime = float(ImClamp(now - ui.last_frame_at, 1e-4, 1.0));
  io.DisplaySize = ImVec2(float(width), float(height));
  ui.last_frame_at = now;
  ui.settled = true;
  ui.notes.resize(0);
  ui.note_texts.resize(0);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void ui_unsettle() { ui.settled = false; }

bool ui_end_frame() {
  ImGui::Render();
  for (const ImGuiWindow *window : GImGui->Windows)
    if (window->Active && window->Appearing) ui.settled = false;
  return ui.settled && !GImGui->NavMoveSubmitted;
}

void ui_render() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

void ui_note(const char *text) {
  ImRect box = GImGui->LastItemData.Rect;
  const ImGuiWindow *window = GImGui->CurrentWindow;
  if (window->SkipItems || !box.Overlaps(window->InnerClipRect)) return;
  box.ClipWithFull(window->InnerClipRect);
  int start = ui.note_texts.Size, size = int(strlen(text)) + 1;
  ui.note_texts.resize(start + size);
  memcpy(&ui.note_texts[start], text, size_t(size));
  ui.notes.push_back({start, box});
}

bool ui_widget(size_t index, UiWidget *widget) {
  if (index >= size_t(ui.notes.Size)) return false;
  const Note &note = ui.notes[int(index)];
  *widget = {&ui.note_texts[note.text], note.box.Min.x, note.box.Min.y, note.box.GetWidth(),
             note.box.GetHeight()};
  return true;
}
