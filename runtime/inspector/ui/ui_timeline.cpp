#include "inspector/ui/ui_private.h"

extern "C" {
#include "inspector/ui/ui_timeline.h"
}

#include <imgui_internal.h>

namespace {

const float KNOB = 0.36F; // its radius, in em

ImU32 tint(UiTone tone, float alpha) {
  ImVec4 color = ui_tone_color(tone);
  color.w = alpha;
  return ImGui::GetColorU32(color);
}

// An item as wide as the room left, with time along it.
struct Strip {
  ImRect box;
  ImDrawList *list;
  double end;

  Strip(const char *name, float height, double end) : list(ImGui::GetWindowDrawList()), end(end) {
    ui_blank_button(name, ImVec2(ImGui::GetContentRegionAvail().x, ImFloor(height * ui_em())));
    box = GImGui->LastItemData.Rect;
  }
  float left() const { return box.Min.x + KNOB * ui_em(); }
  float length() const { return ImMax(box.GetWidth() - 2 * KNOB * ui_em(), 1.0F); }
  float place(double time) const { return ImFloor(left() + length() * ImSaturate(float(time / end)) + 0.5F); }
  void fill(float from, float to, float top, float bottom, ImU32 color) const {
    if (to > from) list->AddRectFilled(ImVec2(from, top), ImVec2(to, bottom), color, (bottom - top) / 2);
  }
  UiGrip grip() const {
    float slack = ui_em() / 4;
    return {ImGui::IsItemHovered(),
            ImGui::IsItemActive(),
            ImGui::IsItemActivated(),
            ImGui::IsItemDeactivated(),
            ImGui::GetIO().MouseDragMaxDistanceSqr[0] > slack * slack,
            end * ImSaturate((ImGui::GetMousePos().x - left()) / length()),
            end * ui_em() / 2 / length()};
  }
};

// Those that would touch are drawn as one, so dense history reads as a line.
void draw_checkpoints(const Strip &strip, const UiTimeline &timeline, float top) {
  float dot = ImMax(ImFloor(ui_em() / 7), 1.0F), drawn = 0;
  for (size_t i = 0; i < timeline.checkpoint_count; i++) {
    float x = strip.place(timeline.checkpoints[i]) - ImFloor(dot / 2);
    strip.list->AddRectFilled(ImVec2(ImMax(x, drawn), top), ImVec2(x + dot, top + dot), tint(UI_DIM, 0.7F));
    drawn = x + dot;
  }
}

void draw_saves(const Strip &strip, const UiTimeline &timeline, float tip) {
  float half = ui_em() * 0.26F;
  for (size_t i = 0; i < timeline.save_count; i++) {
    float x = strip.place(timeline.saves[i]);
    strip.list->AddTriangleFilled(ImVec2(x - half, tip - 1.6F * half), ImVec2(x + half, tip - 1.6F * half),
                                  ImVec2(x, tip), tint(UI_GOOD, 1));
  }
}

} // namespace

UiGrip ui_timeline(const char *name, const UiTimeline *timeline) {
  Strip strip(name, 1.5F, timeline->end);
  UiGrip grip = strip.grip();
  float half = ImFloor(ui_em() * 0.2F + 0.5F), middle = ImFloor(strip.box.Min.y + ui_em() * 0.86F);
  float top = middle - half, bottom = middle + half, now = strip.place(timeline->now);
  if (timeline->loop[1] > timeline->loop[0])
    strip.list->AddRectFilled(ImVec2(strip.place(timeline->loop[0]), strip.box.Min.y),
                              ImVec2(strip.place(timeline->loop[1]), strip.box.Max.y),
                              tint(UI_WARNING, 0.14F), half, ImDrawFlags_RoundCornersTop);
  strip.fill(strip.box.Min.x, strip.box.Max.x, top, bottom, ImGui::GetColorU32(ImGuiCol_Button));
  strip.fill(strip.box.Min.x, strip.place(timeline->recorded), top, bottom, tint(UI_ACCENT, 0.3F));
  strip.fill(strip.box.Min.x, now, top, bottom, ImGui::GetColorU32(ImGuiCol_SliderGrab));
  draw_checkpoints(strip, *timeline, bottom + half);
  draw_saves(strip, *timeline, top - 1);
  strip.list->AddCircleFilled(ImVec2(now, middle), KNOB * ui_em() + 1.5F,
                              ImGui::GetColorU32(ImGuiCol_WindowBg));
  strip.list->AddCircleFilled(ImVec2(now, middle), KNOB * ui_em(),
                              tint(grip.is_held || grip.is_hovered ? UI_PLAIN : UI_ACCENT, 1));
  return grip;
}

UiGrip ui_loop_lane(const char *name, const UiTimeline *timeline) {
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  Strip strip(name, 0.8F, timeline->end);
  UiGrip grip = strip.grip();
  bool is_lit = grip.is_held || grip.is_hovered;
  float unit = ImMax(ImFloor(ui_em() / 7), 1.0F), middle = ImFloor(strip.box.GetCenter().y);
  strip.fill(strip.box.Min.x, strip.box.Max.x, middle - unit, middle + unit,
             is_lit ? tint(UI_WARNING, 0.2F) : tint(UI_PLAIN, 0.04F));
  if (timeline->loop[1] <= timeline->loop[0]) return grip;
  float from = strip.place(timeline->loop[0]), to = strip.place(timeline->loop[1]);
  strip.list->AddRectFilled(ImVec2(from, strip.box.Min.y), ImVec2(to, middle - unit),
                            tint(UI_WARNING, 0.14F));
  strip.fill(from, to, middle - unit, middle + unit, tint(UI_WARNING, is_lit ? 1 : 0.85F));
  const float ends[] = {from, to};
  for (float x : ends)
    strip.list->AddRectFilled(ImVec2(x - unit, strip.box.Min.y), ImVec2(x + unit, strip.box.Max.y),
                              tint(UI_WARNING, 1), unit);
  return grip;
}
