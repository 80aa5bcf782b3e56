#include "inspector/ui/ui_private.h"

extern "C" {
#include "inspector/ui/ui_dock.h"
}

#include <imgui_internal.h>

namespace {

const float MARGIN = 0.6F, NARROWEST = 17; // em

struct {
  float reach, height, bottom;
} laid_out;

// Draws in a square of side 2 around the middle of the last item.
struct Pen {
  ImDrawList *list;
  ImVec2 middle;
  float unit;
  ImU32 color;

  ImVec2 at(float x, float y) const { return ImVec2(middle.x + x * unit, middle.y + y * unit); }
  ImVec2 on_grid(float x, float y) const { return ImFloor(ImVec2(at(x, y).x + 0.5F, at(x, y).y + 0.5F)); }
  void bar(float left, float right) const {
    list->AddRectFilled(on_grid(left, -1), on_grid(right, 1), color);
  }
  void arrow(float left, float right) const {
    float top = right > left ? -1.1F : 1.1F; // ImGui smooths the edges of clockwise shapes only
    list->AddTriangleFilled(at(left, top), at(right, 0), at(left, -top), color);
  }
  void stroke(ImVec2 from, ImVec2 to) const {
    list->PathLineTo(from);
    list->PathLineTo(to);
    list->PathStroke(color, 0, unit * 0.3F);
  }
};

void draw_icon(UiIcon icon, const Pen &pen) {
  switch (icon) {
  case ICON_PLAY: pen.arrow(-0.7F, 1.1F); break;
  case ICON_PAUSE:
    pen.bar(-0.8F, -0.2F);
    pen.bar(0.2F, 0.8F);
    break;
  case ICON_STEP:
    pen.arrow(-0.9F, 0.6F);
    pen.bar(0.6F, 1);
    break;
  case ICON_STEP_BACK:
    pen.arrow(0.9F, -0.6F);
    pen.bar(-1, -0.6F);
    break;
  case ICON_LOOP:
    for (int turn = 0; turn < 2; turn++) {
      float side = turn ? 1 : -1;
      pen.list->PathLineTo(pen.at(-1.05F * side, 0.1F * side));
      pen.list->PathBezierQuadraticCurveTo(pen.at(-1.05F * side, -0.65F * side),
                                           pen.at(-0.3F * side, -0.65F * side));
      pen.stroke(pen.at(-0.2F * side, -0.65F * side), pen.at(0.55F * side, -0.65F * side));
      pen.list->AddTriangleFilled(pen.at(0.45F * side, -1.25F * side), pen.at(1.3F * side, -0.65F * side),
                                  pen.at(0.45F * side, -0.05F * side), pen.color);
    }
    break;
  case ICON_REPLAY:
    pen.bar(-1.3F, -0.9F);
    pen.arrow(-0.65F, 0.45F);
    pen.arrow(0.35F, 1.45F);
    break;
  case ICON_SAVE:
    pen.stroke(pen.at(0, -1.15F), pen.at(0, 0));
    pen.list->AddTriangleFilled(pen.at(-0.7F, -0.3F), pen.at(0.7F, -0.3F), pen.at(0, 0.5F), pen.color);
    pen.list->AddRectFilled(pen.on_grid(-1, 0.75F), pen.on_grid(1, 1.1F), pen.color);
    break;
  case ICON_RESTART:
    pen.list->PathArcTo(pen.at(0, 0.1F), pen.unit * 0.95F, -IM_PI * 0.55F, IM_PI * 1.05F, 20);
    pen.list->PathStroke(pen.color, 0, pen.unit * 0.33F);
    pen.list->AddTriangleFilled(pen.at(0.05F, -1.5F), pen.at(0.05F, -0.2F), pen.at(-0.85F, -0.85F),
                                pen.color);
    break;
  case ICON_DOCK_LEFT:
  case ICON_DOCK_RIGHT:
    pen.list->AddRect(pen.on_grid(-1.2F, -1), pen.on_grid(1.2F, 1), pen.color, 0, 0,
                      ImFloor(pen.unit / 5 + 0.5F));
    icon == ICON_DOCK_LEFT ? pen.bar(-1.2F, -0.4F) : pen.bar(0.4F, 1.2F);
    break;
  case ICON_CLOSE:
    pen.stroke(pen.at(-0.8F, -0.8F), pen.at(0.8F, 0.8F));
    pen.stroke(pen.at(-0.8F, 0.8F), pen.at(0.8F, -0.8F));
    break;
  }
}

void offer_edge(UiDock *dock, float widest) {
  ImGuiWindow *window = ImGui::GetCurrentWindow();
  ImRect edge = window->Rect();
  float grip = ImFloor(ui_em() * 0.4F);
  (dock->on_left ? edge.Min.x : edge.Max.x) = dock->on_left ? edge.Max.x - grip : edge.Min.x + grip;
  ImGuiID id = window->GetID("edge");
  ImGui::PushClipRect(edge.Min, edge.Max, false);
  bool hovered = false, held = false;
  if (ImGui::ItemAdd(edge, id)) ImGui::ButtonBehavior(edge, id, &hovered, &held);
  edge.Expand(ImVec2(-grip / 4, -ui_em() * 0.6F));
  if (hovered || held)
    window->DrawList->AddRectFilled(edge.Min, edge.Max, ImGui::GetColorU32(ImGuiCol_SliderGrab), grip);
  ImGui::PopClipRect();
  if (!held || !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) return;
  float mouse = ImGui::GetMousePos().x;
  float width = grip / 2 + (dock->on_left ? mouse - window->Pos.x : window->Pos.x + window->Size.x - mouse);
  dock->width = ImMax(ImMin(width, widest) / ui_em(), NARROWEST);
}

bool tab(const char *title, float width, bool chosen) {
  bool clicked = ui_blank_button(title, ImVec2(width, ImGui::GetFrameHeight()));
  if (chosen || ImGui::IsItemHovered())
    ui_fill_item(ImGui::GetColorU32(chosen ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
  ImVec2 corner = ImGui::GetItemRectMin();
  ui_draw_text(ImVec2(corner.x + ImFloor((width - ImGui::CalcTextSize(title).x) / 2),
                      corner.y + ImGui::GetStyle().FramePadding.y),
               chosen ? UI_ACCENT : UI_DIM, title);
  return clicked;
}

bool continue_row(float width) {
  float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  bool fits = ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + width <= right;
  if (fits) ImGui::SameLine();
  return fits;
}

} // namespace

void ui_begin_dock(UiDock *dock) {
  float margin = ImFloor(MARGIN * ui_em()), screen = ImGui::GetIO().DisplaySize.x;
  float widest = ImMax(screen - 2 * margin, 1.0F), width = ImMin(ImFloor(dock->width * ui_em()), widest);
  laid_out.reach = width + margin;
  laid_out.bottom = ImMax(dock->bottom - margin, margin + 3 * ImGui::GetFrameHeight());
  ImGui::SetNextWindowPos(ImVec2(dock->on_left ? margin : screen - laid_out.reach, margin));
  // A card that has yet to be measured is given all the room, since ImGui skips what is out of sight.
  float tallest = laid_out.bottom - margin;
  ImGui::SetNextWindowSize(ImVec2(width, laid_out.height > 0 ? ImMin(laid_out.height, tallest) : tallest));
  ImGui::Begin("inspector", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  offer_edge(dock, widest);
}

void ui_end_dock() {
  const ImGuiWindow *window = ImGui::GetCurrentWindow();
  float height = ImFloor(window->DC.CursorMaxPos.y + window->WindowPadding.y - window->Pos.y);
  if (height != laid_out.height) ui_unsettle();
  laid_out.height = height;
  ImGui::End();
}

float ui_dock_reach() { return laid_out.reach; }

// Regions shrink to what they hold, so the room is what the card could grow to, wherever they are scrolled.
float ui_room_height() {
  float used = ImGui::GetCursorScreenPos().y + ImGui::GetStyle().WindowPadding.y;
  for (const ImGuiWindow *window = ImGui::GetCurrentWindow(); window; window = window->ParentWindow)
    used += window->Scroll.y;
  return (laid_out.bottom - used) / ui_em();
}

bool ui_icon_button(UiIcon icon, const char *name, bool lit) {
  bool clicked = ui_blank_button(name, ImVec2(ImGui::GetFrameHeight(), ImGui::GetFrameHeight()));
  bool is_quiet = icon >= ICON_DOCK_LEFT && !ImGui::IsItemHovered();
  if (!is_quiet)
    ui_fill_item(ui_item_color(lit ? ImGuiCol_Header : ImGuiCol_Button, ImGuiCol_ButtonHovered,
                               ImGuiCol_ButtonActive));
  UiTone tone = is_quiet ? UI_DIM : UI_PLAIN;
  draw_icon(icon, {ImGui::GetWindowDrawList(), GImGui->LastItemData.Rect.GetCenter(), ui_em() * 0.36F,
                   ImGui::GetColorU32(ui_tone_color(lit ? UI_ACCENT : tone))});
  return clicked;
}

void ui_same_line_for_icon() { continue_row(ImGui::GetFrameHeight()); }

void ui_same_line_from_right(float width) {
  float wanted = ImFloor(width * ui_em());
  if (continue_row(wanted))
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - wanted);
}

float ui_icon_width() { return (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x) / ui_em(); }

float ui_text_width(const char *text) { return ImGui::CalcTextSize(text).x / ui_em(); }

int ui_menu_button(const char *name, const char *const *choices, int chosen, float width) {
  if (ui_blank_button(name, ImVec2(ImFloor(width * ui_em()), ImGui::GetFrameHeight())))
    ImGui::OpenPopup(name);
  ui_fill_item(ui_item_color(ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive));
  ImRect box = GImGui->LastItemData.Rect;
  ImVec2 size = ImGui::CalcTextSize(choices[chosen]);
  ui_draw_text(ImFloor(ImVec2(box.GetCenter().x - size.x / 2, box.GetCenter().y - size.y / 2)), UI_PLAIN,
               choices[chosen]);
  int clicked = -1;
  ImGui::SetNextWindowPos(ImVec2(box.Min.x, box.Max.y + ImFloor(ui_em() / 4)));
  ImGui::SetNextWindowSize(ImVec2(box.GetWidth() + ui_em() * 1.5F, 0));
  if (!ImGui::BeginPopup(name)) return clicked;
  for (int i = 0; choices[i]; i++)
    if (ui_selectable(choices[i], i == chosen)) clicked = i;
  ImGui::EndPopup();
  return clicked;
}

// Each row holds as many as fit, and they share what is over.
int ui_tabs(const char *const *titles, int chosen) {
  int clicked = -1;
  float room = ImGui::GetContentRegionAvail().x, padding = ui_em() * 0.4F;
  for (int first = 0, end = 0; titles[first]; first = end) {
    float used = 0;
    for (; titles[end] && (end == first || used + ImGui::CalcTextSize(titles[end]).x + padding <= room);
         end++)
      used += ImGui::CalcTextSize(titles[end]).x + padding;
    float spare = ImMin((room - used) / float(end - first), ui_em());
    for (int i = first; i < end; i++) {
      if (i > first) ImGui::SameLine(0, 0);
      if (tab(titles[i], ImFloor(ImGui::CalcTextSize(titles[i]).x + padding + spare), i == chosen))
        clicked = i;
    }
  }
  return clicked;
}
