#include "inspector/ui/ui_values.h"

#include "inspector/ui/ui_private.h"

#include <imgui_internal.h>
#include <math.h>

namespace {

const double FARTHEST = 1e30; // ImGui asserts on a range that overflows
const double LEAST_STOPS = 200;
const float PICKER_WIDTH = 15; // em

ImVec2 control_size() { return ImVec2(ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()); }

// Inside the last item, and cut off `margin` before its end.
void draw_inside(const char *text, float margin) {
  ImVec2 start = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax(),
         padding = ImGui::GetStyle().FramePadding;
  ImGui::PushClipRect(start, ImVec2(end.x - margin, end.y), true);
  ui_draw_text(ImVec2(start.x + padding.x, start.y + padding.y), UI_PLAIN, text);
  ImGui::PopClipRect();
}

// Going through text gives 0.3 where multiplying gives 0.30000000000000004.
double snap(double value, double minimum, double maximum, double step) {
  if (value <= minimum || (value >= maximum && step == 0)) return value;
  double origin = step > 0 ? minimum : 0;
  if (step == 0) step = pow(10, floor(log10((maximum - minimum) / LEAST_STOPS)));
  double stops = round((value - origin) / step);
  if (origin + stops * step > maximum + step * 1e-6) stops--;
  double snapped = origin + stops * step;
  char text[32];
  ImFormatString(text, sizeof text, "%.14g", fabs(snapped) < step * 1e-9 ? 0 : snapped);
  return ImClamp(strtod(text, nullptr), minimum, maximum);
}

void paint_slider(double value, double minimum, double maximum) {
  ImVec2 start = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax();
  double share = maximum > minimum ? ImClamp((value - minimum) / (maximum - minimum), 0.0, 1.0) : 1;
  float mark = ImMax(ImFloor(ui_em() / 7), 1.0F), x = ImFloor(ImLerp(start.x, end.x - mark, float(share)));
  ImGui::PushClipRect(start, ImVec2(x, end.y), true);
  ui_fill_item(ImGui::GetColorU32(ImGuiCol_Header, ImGui::IsItemActive() ? 1.7F : 1.3F));
  ImGui::PopClipRect();
  ImGui::PushClipRect(ImVec2(x, start.y), ImVec2(x + mark, end.y), true);
  ui_fill_item(ui_item_color(ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_SliderGrabActive));
  ImGui::PopClipRect();
  char text[32];
  ImFormatString(text, sizeof text, "%.7g", value);
  // The number keeps clear of the mark.
  float padding = ImGui::GetStyle().FramePadding.x, width = ImGui::CalcTextSize(text).x;
  float left = x < start.x + 2 * padding + width ? x + mark + padding : start.x + padding;
  ui_draw_text(ImVec2(left, start.y + ImGui::GetStyle().FramePadding.y), UI_PLAIN, text);
}

void paint_swatch(const double *channels, int count) {
  ImVec2 start = ImGui::GetItemRectMin(), end = ImGui::GetItemRectMax();
  ImVec4 color(0, 0, 0, 1);
  float *parts[] = {&color.x, &color.y, &color.z, &color.w};
  ImGuiTextBuffer hex, numbers;
  bool fits_hex = true;
  hex.append("#");
  for (int i = 0; i < count; i++) {
    *parts[i] = float(ImClamp(channels[i], 0.0, 1.0));
    hex.appendf("%02x", int(lroundf(*parts[i] * 255)));
    numbers.appendf("%s%.4g", i ? ", " : "", channels[i]);
    fits_hex = fits_hex && channels[i] >= 0 && channels[i] <= 1;
  }
  ImGui::RenderColorRectWithAlphaCheckerboard(ImGui::GetWindowDrawList(), start, end,
                                              ImGui::GetColorU32(color), (end.y - start.y) / 2, ImVec2(0, 0),
                                              ImGui::GetStyle().FrameRounding);
  float lightness = ImLerp(0.65F, 0.3F * color.x + 0.59F * color.y + 0.11F * color.z, color.w);
  ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushClipRect(start, end, true);
  ImGui::GetWindowDrawList()->AddText(
      ImVec2(start.x + padding.x, start.y + padding.y),
      ImGui::GetColorU32(lightness > 0.5F ? ImGuiCol_WindowBg : ImGuiCol_Text),
      (fits_hex ? hex : numbers).c_str());
  ImGui::PopClipRect();
  ui_note((fits_hex ? hex : numbers).c_str());
}

// The picker keeps floats of its own while it is in use, or rounding would make its hue wander.
bool pick_color(double *channels, int count) {
  static float picked[4];
  for (int i = 0; i < count && !ImGui::IsAnyItemActive(); i++)
    picked[i] = float(ImClamp(channels[i], -FARTHEST, FARTHEST));
  ImGuiColorEditFlags flags =
      ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview | ImGuiColorEditFlags_NoOptions |
      ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_Float |
      ImGuiColorEditFlags_HDR | (count == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha);
  ImGui::SetNextItemWidth(PICKER_WIDTH * ui_em());
  bool changed = ImGui::ColorPicker4("##picker", picked, flags);
  ui_note("Colour picker");
  for (int i = 0; changed && i < count; i++)
    if (isfinite(picked[i]) && picked[i] != float(channels[i]))
      channels[i] = round(picked[i] * 1000.0) / 1000;
  return changed;
}

} // namespace

// ImGui's slider does the dragging and the typing, unseen.
bool ui_slider(const char *name, double *value, double minimum, double maximum, double step,
               bool *was_clicked) {
  double low = ImClamp(ImMin(minimum, maximum), -FARTHEST, FARTHEST);
  double high = ImClamp(ImMax(minimum, maximum), -FARTHEST, FARTHEST), moved = *value;
  ui_push_id(name);
  ImGuiID id = ImGui::GetID("##slider");
  bool was_typing = ImGui::TempInputIsActive(id);
  ImGui::PushStyleColor(ImGuiCol_Text, was_typing ? ui_tone_color(UI_PLAIN) : ImVec4());
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, 0);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
  ImGui::SetNextItemWidth(-FLT_MIN);
  bool changed = ImGui::SliderScalar("##slider", ImGuiDataType_Double, &moved, &low, &high, "%.7g",
                                     ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(3);
  bool is_typing = ImGui::TempInputIsActive(id);
  const ImGuiIO &io = ImGui::GetIO();
  *was_clicked = ImGui::IsItemDeactivated() && !was_typing && !is_typing &&
                 io.MouseDragMaxDistanceSqr[0] < io.MouseDragThreshold * io.MouseDragThreshold;
  ui_pop_id();
  ui_note(name);
  if (is_typing != was_typing) ui_unsettle();
  if (changed && !was_typing && !is_typing) moved = snap(moved, low, high, step);
  changed = changed && isfinite(moved) && moved != *value;
  if (changed) *value = moved;
  if (!is_typing && !was_typing && ImGui::IsItemVisible()) paint_slider(*value, low, high);
  return changed;
}

bool ui_color(const char *name, double *channels, int count) {
  bool clicked = ui_blank_button(name, control_size()), changed = false;
  if (ImGui::IsItemVisible()) paint_swatch(channels, count);
  ui_push_id(name);
  if (clicked) ImGui::OpenPopup("picker");
  if (ImGui::BeginPopup("picker", ImGuiWindowFlags_NoMove)) {
    changed = pick_color(channels, count);
    ImGui::EndPopup();
  }
  ui_pop_id();
  if (clicked) ui_unsettle();
  return changed;
}

bool ui_menu(const char *name, const char *const *items, int count, int *chosen, const char *otherwise) {
  int before = *chosen;
  ImVec2 size = control_size();
  bool clicked = ui_blank_button(name, size);
  ImRect box(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
  ui_fill_item(ui_item_color(ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive));
  draw_inside(before < 0 ? otherwise : items[before], size.y);
  ImGui::RenderArrow(ImGui::GetWindowDrawList(),
                     ImVec2(box.Max.x - ui_em() * 1.3F, box.Min.y + size.y / 2 - ui_em() * 0.3F),
                     ImGui::GetColorU32(ImGuiCol_TextDisabled), ImGuiDir_Down, 0.6F);
  ui_push_id(name);
  ImGuiID popup = ImGui::GetID("menu");
  if (clicked) ImGui::OpenPopupEx(popup);
  if (ImGui::BeginComboPopup(popup, box, ImGuiComboFlags_HeightLarge)) {
    for (int i = 0; i < count; i++) {
      ui_push_number(i);
      if (ui_selectable(items[i], i == before)) *chosen = i;
      ui_pop_id();
    }
    ImGui::EndCombo();
  }
  ui_pop_id();
  if (clicked || *chosen != before) ui_unsettle();
  return *chosen != before;
}

bool ui_switch(const char *name, bool *on) {
  float height = ImGui::GetFrameHeight(), radius = ImFloor(ui_em() * 0.6F), width = 3.6F * radius;
  bool clicked = ui_blank_button(name, ImVec2(width, height));
  *on ^= clicked;
  ImVec2 left(ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + height / 2);
  ImDrawList *list = ImGui::GetWindowDrawList();
  list->AddRectFilled(
      ImVec2(left.x, left.y - radius), ImVec2(left.x + width, left.y + radius),
      *on ? ImGui::GetColorU32(ImGuiCol_CheckMark)
          : ui_item_color(ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive, ImGuiCol_ButtonActive),
      radius);
  list->AddCircleFilled(ImVec2(left.x + (*on ? width - radius : radius), left.y), radius * 0.72F,
                        ImGui::GetColorU32(*on ? ImGuiCol_WindowBg : ImGuiCol_TextDisabled));
  return clicked;
}

bool ui_trigger(const char *name, bool *on) {
  ui_blank_button(name, control_size());
  ui_fill_item(ui_item_color(ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_Header));
  draw_inside("Press", 0);
  if (!ImGui::IsItemActivated() && !ImGui::IsItemDeactivated()) return false;
  *on = ImGui::IsItemActive();
  return true;
}

bool ui_reset_button(const char *name) {
  bool clicked = ui_blank_button(name, control_size());
  ImVec2 centre = ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter();
  float radius = ui_em() * 0.34F, wing = radius * 0.7F;
  ImU32 color = ui_item_color(ImGuiCol_TextDisabled, ImGuiCol_Text, ImGuiCol_Text);
  ImDrawList *list = ImGui::GetWindowDrawList();
  list->PathArcTo(centre, radius, -IM_PI / 2, IM_PI, 16);
  list->PathStroke(color, 0, ui_em() / 10);
  ImVec2 top(centre.x, centre.y - radius);
  list->AddTriangleFilled(ImVec2(top.x - wing * 1.3F, top.y), ImVec2(top.x, top.y - wing),
                          ImVec2(top.x, top.y + wing), color);
  return clicked;
}
