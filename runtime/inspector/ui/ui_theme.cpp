#include "inspector/ui/ui_private.h"

extern "C" {
#include "base/embedded.h"
}

#include <imgui_freetype.h>
#include <math.h>

namespace {

const float FONT_HEIGHT = 14;
// Latin with its accents, Greek and Cyrillic; punctuation; arrows and mathematics; the replacement character.
const ImWchar GLYPHS[] = {0x20,   0x24F,  0x370,  0x4FF,  0x1E00, 0x1EFF, 0x2010,
                          0x20AC, 0x2190, 0x2265, 0xFFFD, 0xFFFD, 0};

const unsigned INK = 0xE8EAF2, DIM = 0x8F96AD, ACCENT = 0x7DB4FF, CARD = 0x13151D, RAISED = 0x1D202C;
const unsigned WHITE = 0xFFFFFF;

struct Paint {
  ImGuiCol part;
  unsigned color;
  float alpha;
};

const Paint PAINTS[] = {
    {ImGuiCol_Text, INK, 1},
    {ImGuiCol_TextDisabled, DIM, 1},
    {ImGuiCol_WindowBg, CARD, 0.96F},
    {ImGuiCol_PopupBg, RAISED, 1},
    {ImGuiCol_Border, WHITE, 0.1F},
    {ImGuiCol_Separator, WHITE, 0.08F},
    {ImGuiCol_FrameBg, WHITE, 0.06F},
    {ImGuiCol_FrameBgHovered, WHITE, 0.1F},
    {ImGuiCol_FrameBgActive, WHITE, 0.13F},
    {ImGuiCol_Button, WHITE, 0.08F},
    {ImGuiCol_ButtonHovered, WHITE, 0.14F},
    {ImGuiCol_ButtonActive, WHITE, 0.2F},
    {ImGuiCol_Header, ACCENT, 0.2F},
    {ImGuiCol_HeaderHovered, WHITE, 0.08F},
    {ImGuiCol_HeaderActive, WHITE, 0.13F},
    {ImGuiCol_CheckMark, ACCENT, 1},
    {ImGuiCol_SliderGrab, ACCENT, 0.85F},
    {ImGuiCol_SliderGrabActive, ACCENT, 1},
    {ImGuiCol_ScrollbarBg, CARD, 0},
    {ImGuiCol_ScrollbarGrab, WHITE, 0.16F},
    {ImGuiCol_ScrollbarGrabHovered, WHITE, 0.26F},
    {ImGuiCol_ScrollbarGrabActive, WHITE, 0.36F},
    {ImGuiCol_PlotLines, ACCENT, 1},
    {ImGuiCol_PlotHistogram, ACCENT, 0.85F},
    {ImGuiCol_TextSelectedBg, ACCENT, 0.35F},
};

ImVec4 rgba(unsigned color, float alpha) {
  return ImVec4(float(color >> 16) / 255, float(color >> 8 & 255) / 255, float(color & 255) / 255, alpha);
}

void add_font(const char *name, float height) {
  const EmbeddedFile *file = embedded_find(name);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.EllipsisChar = 0x2026;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char *>(file->bytes), int(file->size), height,
                                             &config, GLYPHS);
}

void load_fonts(float height) {
  ImFontAtlas *atlas = ImGui::GetIO().Fonts;
  atlas->Clear();
  atlas->Flags = ImFontAtlasFlags_NoMouseCursors | ImFontAtlasFlags_NoPowerOfTwoHeight;
#if IMGUI_VERSION_NUM >= 19200
  atlas->SetFontLoader(ImGuiFreeType::GetFontLoader());
  atlas->FontLoaderFlags = ImGuiFreeTypeLoaderFlags_LightHinting;
#else
  atlas->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  atlas->FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
#endif
  add_font("fonts/sans", height);
  add_font("fonts/mono", height);
}

} // namespace

ImVec4 ui_tone_color(UiTone tone) {
  static const unsigned TONES[] = {INK, DIM, ACCENT, 0x7FD99A, 0xFACC73, 0xFF7A7A};
  return rgba(TONES[tone], 1);
}

ImFont *ui_code_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

void ui_apply_theme(float density) {
  load_fonts(roundf(FONT_HEIGHT * density));
  ImGuiStyle style;
  for (const Paint &paint : PAINTS) style.Colors[paint.part] = rgba(paint.color, paint.alpha);
  style.WindowPadding = ImVec2(10, 8);
  style.WindowMinSize = ImVec2(8, 8);
  style.FramePadding = ImVec2(7, 4);
  style.ItemSpacing = ImVec2(6, 5);
  style.CellPadding = ImVec2(3, 2);
  style.ScrollbarSize = 9;
  style.GrabMinSize = 8;
  style.WindowRounding = 8;
  style.PopupRounding = 6;
  style.FrameRounding = 4;
  style.GrabRounding = 3;
  style.DisabledAlpha = 0.4F;
  style.ScaleAllSizes(density);
  ImGui::GetStyle() = style;
}
