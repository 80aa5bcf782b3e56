#include "inspector/ui/ui_views.h"

#include "inspector/ui/ui_private.h"

#include <imgui_internal.h>
#include <stdint.h>

namespace {

// In em.
const float THUMBNAIL_WIDTH = 7.2F, THUMBNAIL_HEIGHT = 4.05F, THUMBNAIL_PADDING = 0.3F;
const float MAGNIFIED_PIXEL = 0.85F, READOUT_WIDTH = 9.6F, GRAPH_HEIGHT = 6.5F, TREE_INDENT = 0.9F;

const float POINTED_WORTH = 100; // a pixel by the mouse, in pixels of the dock

ImU32 paint(const float color[3], float alpha) {
  return ImGui::GetColorU32(ImVec4(color[0], color[1], color[2], alpha));
}

// From 1.92.8 on, ImGui overrides a texture's own filter, which would blur the magnifier.
void keep_pixels_sharp([[maybe_unused]] bool sharp) {
#if IMGUI_VERSION_NUM >= 19280
  const ImGuiPlatformIO &io = ImGui::GetPlatformIO();
  ImGui::GetWindowDrawList()->AddCallback(
      sharp ? io.DrawCallback_SetSamplerNearest : io.DrawCallback_SetSamplerLinear, nullptr);
#endif
}

// Luster's textures have their bottom row first.
void draw_texture(unsigned texture, ImVec2 corner, ImVec2 size) {
  ImVec2 end(corner.x + size.x, corner.y + size.y);
  float rounding = ImGui::GetStyle().GrabRounding;
  ImDrawList *list = ImGui::GetWindowDrawList();
  // The type is a pointer in some versions and an integer in others, and only this cast makes both.
  ImTextureID id = (ImTextureID)uintptr_t(texture); // NOLINT(performance-no-int-to-ptr)
  list->AddImageRounded(id, corner, end, ImVec2(0, 1), ImVec2(1, 0), IM_COL32_WHITE, rounding);
  list->AddRect(corner, end, ImGui::GetColorU32(ImGuiCol_Border), rounding);
}

// Text inside the item before it, which takes no room of its own.
void overlay_text(ImVec2 at, UiTone tone, const char *text) {
  ImGui::SetCursorScreenPos(at);
  if (*text) ui_clipped(tone, text);
}

ImVec2 thumbnail_row_size() {
  return ImVec2(ImGui::GetContentRegionAvail().x,
                ui_pixels(THUMBNAIL_HEIGHT) + 2 * ui_pixels(THUMBNAIL_PADDING));
}

float shared_area(ImRect a, const ImRect &b) {
  a.ClipWithFull(b);
  return a.GetWidth() * a.GetHeight();
}

// The next window goes by a corner of the mouse, or else along the dock: the first place in the window that
// hides least of the dock and of what is pointed at.
void place_beside_mouse(ImVec2 size) {
  ImVec2 mouse = ImGui::GetMousePos(), room = ImGui::GetIO().DisplaySize, best;
  ImRect dock = ImGui::GetCurrentWindow()->RootWindow->Rect(), pointed(mouse, mouse);
  float gap = ui_pixels(1.2F), least = FLT_MAX;
  pointed.Expand(gap);
  const float LEFTS[] = {mouse.x + gap, mouse.x - gap - size.x, dock.Min.x - size.x, dock.Max.x};
  const float TOPS[] = {mouse.y + gap, mouse.y - gap - size.y, dock.Max.y};
  for (float top : TOPS)
    for (float left : LEFTS) {
      ImVec2 at(ImMax(ImMin(left, room.x - size.x), 0.0F), ImMax(ImMin(top, room.y - size.y), 0.0F));
      ImRect card(at.x, at.y, at.x + size.x, at.y + size.y);
      float hidden = shared_area(card, dock) + POINTED_WORTH * shared_area(card, pointed);
      if (hidden >= least) continue;
      least = hidden;
      best = at;
    }
  ImGui::SetNextWindowPos(best);
}

// 1, 2 or 5 times a power of ten.
float round_up(float value) {
  float power = ImPow(10, floorf(log10f(value)));
  return power * (value <= power ? 1.0F : value <= 2 * power ? 2.0F : value <= 5 * power ? 5.0F : 10.0F);
}

int compare_floats(const void *left, const void *right) {
  float a = *static_cast<const float *>(left), b = *static_cast<const float *>(right);
  return (a > b) - (a < b);
}

// A few spikes may pass the top, so that they do not flatten the rest.
float graph_top(const UiSeries *series, int series_count, int count) {
  ImVector<float> highest;
  for (int i = 0; i < count; i++) {
    highest.push_back(0.1F);
    for (int k = 0; k < series_count; k++) highest[i] = ImMax(highest[i], series[k].values[i]);
  }
  qsort(highest.Data, size_t(count), sizeof(float), compare_floats);
  return round_up(highest[count * 19 / 20] * 1.1F);
}

void draw_series(const UiSeries &series, int count, float step, const ImRect &box, float top, bool filled) {
  ImDrawList *list = ImGui::GetWindowDrawList();
  for (int i = 0; i < count; i++) {
    ImVec2 point(box.Max.x - float(count - 1 - i) * step,
                 box.Max.y - 1 - ImMin(series.values[i] / top, 1.0F) * (box.GetHeight() - 2));
    if (filled)
      list->AddRectFilled(ImVec2(point.x - step, point.y), ImVec2(point.x, box.Max.y),
                          paint(series.color, 0.3F));
    else
      list->PathLineTo(point);
  }
  if (!filled) list->PathStroke(paint(series.color, 1), 0, ui_em() / 10);
}

} // namespace

bool ui_segments(const char *const *labels, int count, int *chosen) {
  int before = *chosen;
  float gap = ui_pixels(0.15F),
        width = ImFloor((ImGui::GetContentRegionAvail().x + gap) / float(count)) - gap;
  for (int i = 0; i < count; i++) {
    if (i) ImGui::SameLine(0, gap);
    if (ui_blank_button(labels[i], ImVec2(width, ImGui::GetFrameHeight()))) *chosen = i;
    ui_fill_item(i == *chosen
                     ? ImGui::GetColorU32(ImGuiCol_Header)
                     : ui_item_color(ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive));
    ImVec2 corner = ImGui::GetItemRectMin();
    ui_draw_text(ImVec2(corner.x + ImFloor((width - ImGui::CalcTextSize(labels[i]).x) / 2),
                        corner.y + ImGui::GetStyle().FramePadding.y),
                 i == *chosen ? UI_ACCENT : UI_PLAIN, labels[i]);
  }
  return *chosen != before;
}

void ui_legend(const float color[3], UiTone tone, const char *text) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float side = ui_pixels(0.65F), top = at.y + ui_pixels(0.22F);
  ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(at.x, top), ImVec2(at.x + side, top + side),
                                            paint(color, tone == UI_DIM ? 0.45F : 1), side / 4);
  ImGui::SetCursorScreenPos(ImVec2(at.x + side + ui_pixels(0.5F), at.y));
  ui_text(tone, text);
}

void ui_dock_edges(float *left, float *right) {
  const ImGuiWindow *dock = ImGui::GetCurrentWindow()->RootWindow;
  *left = dock->Pos.x;
  *right = dock->Pos.x + dock->Size.x;
}

void ui_ring(float x, float y, const float color[3]) {
  ImDrawList *list = ImGui::GetBackgroundDrawList();
  list->AddCircle(ImVec2(x, y), ui_em(), IM_COL32(0, 0, 0, 160), 0, ui_em() / 3.5F);
  list->AddCircle(ImVec2(x, y), ui_em(), paint(color, 1), 0, ui_em() / 7);
}

void ui_begin_magnifier(unsigned texture, int pixels_across) {
  float cell = ui_pixels(MAGNIFIED_PIXEL), side = cell * float(pixels_across), before = (side - cell) / 2;
  place_beside_mouse(ImVec2(side + ui_pixels(READOUT_WIDTH + 2.2F), side + ui_pixels(1.3F)));
  ImGui::BeginTooltip();
  ImVec2 corner = ImGui::GetCursorScreenPos();
  keep_pixels_sharp(true);
  draw_texture(texture, corner, ImVec2(side, side));
  keep_pixels_sharp(false);
  ImRect middle(corner.x + before, corner.y + before, corner.x + before + cell, corner.y + before + cell);
  float line = ImMax(ui_pixels(0.08F), 1.0F);
  const ImU32 OUTLINES[] = {IM_COL32_WHITE, IM_COL32_BLACK};
  for (ImU32 color : OUTLINES) {
    middle.Expand(line);
    ImGui::GetWindowDrawList()->AddRect(middle.Min, middle.Max, color, 0, 0, line);
  }
  ImGui::Dummy(ImVec2(side, side));
  ImGui::SameLine(0, ui_pixels(0.7F));
  ImGui::BeginGroup();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(ui_pixels(0.5F), ui_pixels(0.25F)));
  ImGui::Dummy(ImVec2(ui_pixels(READOUT_WIDTH), 0));
  ui_push_code_font();
}

void ui_end_magnifier() {
  ui_pop_font();
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  ImGui::EndTooltip();
}

void ui_thumbnail_size(int *width, int *height) {
  *width = int(ui_pixels(THUMBNAIL_WIDTH));
  *height = int(ui_pixels(THUMBNAIL_HEIGHT));
}

bool ui_skip_thumbnail() {
  if (ImGui::IsRectVisible(thumbnail_row_size())) return false;
  ImGui::Dummy(thumbnail_row_size());
  return true;
}

bool ui_thumbnail(const UiThumbnail *row, bool selected) {
  ImVec2 corner = ImGui::GetCursorScreenPos(), size = thumbnail_row_size();
  bool clicked = ImGui::InvisibleButton("thumbnail", size);
  if (selected || ImGui::IsItemHovered())
    ui_fill_item(ImGui::GetColorU32(selected ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  float padding = ui_pixels(THUMBNAIL_PADDING), line = ui_pixels(1.25F);
  if (row->texture)
    draw_texture(row->texture, ImVec2(corner.x + padding, corner.y + padding),
                 ImVec2(ui_pixels(THUMBNAIL_WIDTH), ui_pixels(THUMBNAIL_HEIGHT)));
  float left = corner.x + padding + ui_pixels(THUMBNAIL_WIDTH + 0.7F);
  float top = corner.y + ImFloor((size.y - ui_em() - (*row->origin ? 2 : 1) * line) / 2);
  overlay_text(ImVec2(left, top), selected ? UI_ACCENT : UI_PLAIN, row->name);
  overlay_text(ImVec2(left, top + line), UI_DIM, row->facts);
  if (*row->origin) overlay_text(ImVec2(left, top + 2 * line), UI_DIM, row->origin);
  ImGui::SetCursorScreenPos(corner);
  ImGui::Dummy(size);
  return clicked;
}

void ui_graph(const UiSeries *series, int series_count, int count, int capacity, const char *unit) {
  ImGui::Dummy(ImVec2(ImGui::GetContentRegionAvail().x, ui_pixels(GRAPH_HEIGHT)));
  ui_note("graph");
  ui_fill_item(ImGui::GetColorU32(ImGuiCol_FrameBg, 0.6F));
  ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  float top = graph_top(series, series_count, count), middle = ImFloor(box.GetCenter().y);
  ImGui::GetWindowDrawList()->AddLine(ImVec2(box.Min.x, middle), ImVec2(box.Max.x, middle),
                                      ImGui::GetColorU32(ImGuiCol_Separator));
  for (int i = 0; i < series_count; i++)
    draw_series(series[i], count, box.GetWidth() / float(capacity), box, top, i == 0);
  char label[32];
  ImFormatString(label, sizeof label, "%g %s", top, unit);
  ui_draw_text(ImVec2(box.Min.x + ui_pixels(0.4F), box.Min.y + ui_pixels(0.2F)), UI_DIM, label);
}

void ui_share(float share, const float color[3]) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float margin = ui_pixels(0.1F), width = ImMax(share * ImGui::GetContentRegionAvail().x, 1.0F);
  ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(at.x, at.y - margin),
                                            ImVec2(at.x + width, at.y + ui_em() + margin),
                                            paint(color, 0.25F), ImGui::GetStyle().GrabRounding);
  ImGui::SetCursorScreenPos(ImVec2(at.x + ui_pixels(0.3F), at.y));
}

bool ui_tree_row(const UiTreeRow *row) {
  ImVec2 corner = ImGui::GetCursorScreenPos(), size(ImGui::GetContentRegionAvail().x, ui_em());
  if (!ImGui::IsRectVisible(size)) {
    ImGui::Dummy(size);
    return false;
  }
  float left = corner.x + ImMin(ui_pixels(TREE_INDENT) * float(row->depth + 1), ImFloor(size.x / 2));
  bool clicked = row->can_open && ImGui::Selectable("##row");
  if (row->can_open)
    ImGui::RenderArrow(
        ImGui::GetWindowDrawList(), ImVec2(left - ui_pixels(1.05F), corner.y + ui_pixels(0.25F)),
        ImGui::GetColorU32(ImGuiCol_TextDisabled), row->is_open ? ImGuiDir_Down : ImGuiDir_Right, 0.6F);
  overlay_text(ImVec2(left, corner.y), row->depth ? UI_PLAIN : UI_DIM, row->name);
  float value_left = ImMax(ImGui::GetItemRectMax().x + ui_pixels(0.7F), corner.x + ImFloor(size.x * 0.38F));
  if (*row->value && value_left < corner.x + size.x - ui_pixels(2))
    overlay_text(ImVec2(value_left, corner.y), row->value_tone, row->value);
  return clicked;
}
