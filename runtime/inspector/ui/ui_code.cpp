#include "inspector/ui/ui_code.h"

#include "inspector/ui/ui_private.h"

#include <imgui_internal.h>

namespace {

// In em, apart from the share.
const float ROW_HEIGHT = 1.2F, GUTTER = 2.4F, PLOT_WIDTH = 4.5F, TIMES_WIDTH = 3, RAMP_WIDTH = 7;
const float VALUES_SHARE = 0.42F, DIM_ALPHA = 0.3F;

float row_height() { return ui_pixels(ROW_HEIGHT); }

// Returns whether any was left out.
bool draw_within(ImVec2 at, float right, ImVec4 color, const char *text) {
  ImVec4 clip(at.x, at.y - ui_em(), right, at.y + 2 * ui_em());
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, at, ImGui::GetColorU32(color), text, nullptr, 0, &clip);
  return at.x + ImGui::CalcTextSize(text).x > right;
}

// All the series share one scale. A number that is not finite leaves a gap.
void draw_plot(const UiCodeValue *value, const ImRect &box, int pointed) {
  const ImU32 COLORS[] = {IM_COL32(255, 130, 120, 255), IM_COL32(130, 220, 150, 255),
                          IM_COL32(120, 170, 255, 255), IM_COL32(200, 200, 210, 255)};
  double least = INFINITY, most = -INFINITY;
  for (int i = 0; i < value->series * value->count; i++) {
    if (!isfinite(value->plotted[i])) continue;
    least = ImMin(least, double(value->plotted[i]));
    most = ImMax(most, double(value->plotted[i]));
  }
  ImDrawList *list = ImGui::GetWindowDrawList();
  float step = box.GetWidth() / float(value->count - 1);
  for (int series = 0; series < value->series; series++) {
    ImU32 color = value->series > 1 ? COLORS[series] : ImGui::GetColorU32(ui_tone_color(value->tone));
    ImVec2 last(NAN, NAN);
    ImRect drawn(last, last); // in the last column, where a long plot has many turns
    for (int i = 0; i < value->count; i++) {
      double number = value->plotted[series * value->count + i];
      float share = most > least || !isfinite(number) ? float((number - least) / (most - least)) : 0.5F;
      ImVec2 point(ImFloor(box.Min.x + float(i) * step), box.Max.y - share * box.GetHeight());
      bool is_new = !(point.x == drawn.Min.x && point.y >= drawn.Min.y && point.y <= drawn.Max.y);
      if (is_new && isfinite(point.y + last.y)) list->AddLine(last, point, color, ImMax(ui_em() / 12, 1.0F));
      if (point.x != drawn.Min.x) drawn = ImRect(point, point);
      drawn.Add(point);
      last = point;
    }
  }
  float x = ImFloor(box.Min.x + float(pointed) * step);
  if (pointed >= 0) list->AddLine(ImVec2(x, box.Min.y - 1), ImVec2(x, box.Max.y + 1), IM_COL32_WHITE);
}

} // namespace

void ui_begin_code() {
  ui_push_code_font();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(0, 0));
}

void ui_end_code() {
  ImGui::PopStyleVar();
  ui_pop_font();
}

bool ui_code_skip_rows(int count) {
  ImVec2 size(1, float(count) * row_height());
  if (ImGui::IsRectVisible(size)) return false;
  ImGui::Dummy(size);
  return true;
}

void ui_code_row(int number, const char *code, bool is_dim, bool has_value) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float width = ImFloor(ImGui::GetContentRegionAvail().x * (has_value ? 1 - VALUES_SHARE : 1));
  ImGui::Dummy(ImVec2(width, row_height()));
  at.y += ui_pixels((ROW_HEIGHT - 1) / 2);
  if (number) {
    ImGuiTextBuffer label;
    label.appendf("%d", number);
    ImVec4 faint = ui_tone_color(UI_DIM), ink = ui_tone_color(UI_PLAIN);
    faint.w = is_dim ? DIM_ALPHA : 2 * DIM_ALPHA;
    ink.w = is_dim ? DIM_ALPHA : 1;
    float left = at.x + ui_pixels(GUTTER), right = at.x + width - ui_pixels(0.4F);
    draw_within(ImVec2(left - ui_pixels(0.6F) - ImGui::CalcTextSize(label.c_str()).x, at.y), left, faint,
                label.c_str());
    label.appendf(is_dim ? " (did not run) %s" : " %s", code);
    ui_note(label.c_str());
    if (draw_within(ImVec2(left, at.y), right, ink, code)) ui_tooltip(code);
  }
  if (has_value) ImGui::SameLine();
}

bool ui_code_value(const UiCodeValue *value, int *pointed) {
  ImGuiTextBuffer label;
  label.appendf("%s = %s", value->name, value->numbers);
  bool clicked =
      ImGui::InvisibleButton("value", ImVec2(ImMax(ImGui::GetContentRegionAvail().x, 1.0F), row_height()));
  ui_note(label.c_str());
  ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  bool is_hovered = ImGui::IsItemHovered();
  if (value->is_chosen || is_hovered)
    ui_fill_item(ImGui::GetColorU32(value->is_chosen ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  ImVec2 at(box.Min.x + ui_pixels(0.3F), box.Min.y + ui_pixels((ROW_HEIGHT - 1) / 2));
  float right = box.Max.x;
  *pointed = -1;
  if (value->count > 1) {
    right -= ui_pixels(TIMES_WIDTH);
    draw_within(ImVec2(right + ui_pixels(0.3F), at.y), box.Max.x, ui_tone_color(UI_DIM), value->times);
    // The numbers of a long vector come first in a narrow dock.
    float width = ImClamp(box.GetWidth() - ui_pixels(TIMES_WIDTH + 3.9F * float(value->series) + 1),
                          ui_pixels(PLOT_WIDTH / 3), ui_pixels(PLOT_WIDTH));
    ImRect plot(right - width, box.Min.y + 2, right, box.Max.y - 2);
    float share = (ImGui::GetMousePos().x - plot.Min.x) / plot.GetWidth();
    if (is_hovered && share >= 0 && share <= 1) *pointed = int(roundf(share * float(value->count - 1)));
    draw_plot(value, plot, *pointed);
    right = plot.Min.x - ui_pixels(0.3F);
  }
  // A long name must not crowd out the numbers.
  float name_end = ImMin(at.x + ImGui::CalcTextSize(value->name).x, ImLerp(at.x, right, 0.4F));
  draw_within(at, name_end, ui_tone_color(UI_DIM), value->name);
  draw_within(ImVec2(ImFloor(name_end) + ui_pixels(0.5F), at.y), right, ui_tone_color(value->tone),
              value->numbers);
  return clicked;
}

void ui_code_explain(const char *text) {
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ui_text(UI_PLAIN, text);
  ImGui::EndTooltip();
}

void ui_code_ramp(const float *colors, int count) {
  ImVec2 at = ImGui::GetCursorScreenPos();
  float step = ui_pixels(RAMP_WIDTH) / float(count), top = at.y + ImGui::GetStyle().FramePadding.y;
  ImGui::Dummy(ImVec2(ui_pixels(RAMP_WIDTH), ImGui::GetFrameHeight()));
  for (int i = 0; i < count; i++, colors += 3)
    ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(ImFloor(at.x + float(i) * step), top),
                                              ImVec2(ImFloor(at.x + float(i + 1) * step), top + ui_em()),
                                              ImGui::GetColorU32(ImVec4(colors[0], colors[1], colors[2], 1)));
}
