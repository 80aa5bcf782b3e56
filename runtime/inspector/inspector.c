#include "inspector/inspector.h"

#include "base/log.h"
#include "base/root.h"
#include "base/words.h"
#include "inspector/time_bar.h"
#include "inspector/ui/ui.h"
#include "inspector/ui/ui_dock.h"
#include "inspector/ui/ui_frame.h"
#include "playback/playback.h"
#include "window/window.h"

#include <math.h>
#include <strings.h>

static const Panel *const PANELS[] = {&PARAMETERS_PANEL, &PIXELS_PANEL, &SHADER_PANEL,
                                      &TEXTURES_PANEL,   &COST_PANEL,   &LUA_PANEL,
                                      &CHECK_PANEL,      &MODEL_PANEL,  NULL};

enum { MAX_LAYOUTS = 4 };

static const float FIRST_DOCK_WIDTH = 26;

static struct {
  bool started, is_open, folded;
  const Panel *chosen, *in_view;
  UiDock dock;
  bool is_wide;
  float other_width; // the user may drag the wide dock and the usual one apart
  struct {
    float x, y; // window pixels
    bool inside;
    bool unseen;   // it has moved since the last layout
    bool points;   // the panel has taken a click on the picture, which is still held
    unsigned held; // a bit for each button that went down on the inspector
  } mouse;
} inspector;
ROOT_STATE(inspector, LIFETIME_CONTEXT, NULL)

bool inspector_needs_painting(void) { return refresh_is_wanted() && inspector.started; }

bool inspector_is_open(void) { return inspector.is_open; }

const Panel *inspector_panel(void) { return inspector.in_view; }

static void update_view(void) {
  const Panel *before = inspector.in_view;
  inspector.in_view = inspector.is_open && !inspector.folded ? inspector.chosen : NULL;
  inspector_refresh();
  if (before == inspector.in_view) return;
  if (before && before->set_visible) before->set_visible(false);
  if (inspector.in_view && inspector.in_view->set_visible) inspector.in_view->set_visible(true);
}

void inspector_show(const Panel *panel) {
  if (app.options->headless) return;
  Error error;
  if (!inspector.started && !(inspector.started = ui_open(&error))) {
    log_warning(NULL, 0, "%s", error.message);
    return;
  }
  if (!inspector.chosen) inspector.dock.width = FIRST_DOCK_WIDTH;
  if (panel) inspector.folded = false;
  if (panel || !inspector.chosen) inspector.chosen = panel ? panel : PANELS[0];
  inspector.is_open = true;
  update_view();
}

void inspector_hide(void) {
  if (!inspector.is_open) return;
  inspector.is_open = false;
  inspector.mouse.held = 0;
  inspector.mouse.points = false;
  ui_let_go();
  update_view();
}

// The panels that come and go are the last.
static int list_titles(const char *titles[COUNT_OF(PANELS)]) {
  int shown = -1, count = 0;
  for (; PANELS[count] && (!PANELS[count]->is_offered || PANELS[count]->is_offered()); count++) {
    titles[count] = PANELS[count]->title;
    if (PANELS[count] == inspector.in_view) shown = count;
  }
  titles[count] = NULL;
  return shown;
}

const Panel *inspector_find(const char *title, Error *error) {
  const char *titles[COUNT_OF(PANELS)];
  list_titles(titles);
  for (int i = 0; titles[i]; i++)
    if (strcasecmp(titles[i], title) == 0) return PANELS[i];
  words_reject(titles, title, "panel", error);
  return NULL;
}

static void draw_tabs(void) {
  const char *titles[COUNT_OF(PANELS)];
  int shown = list_titles(titles), clicked = ui_tabs(titles, shown);
  if (clicked < 0) return;
  inspector.chosen = PANELS[clicked];
  inspector.folded = clicked == shown;
  update_view();
}

// A wide panel still leaves some of the picture to see.
static void choose_width(float window_width) {
  static const float WIDEST_SHARE = 0.58F;
  float wanted = inspector.in_view && inspector.in_view->width ? inspector.in_view->width() : 0;
  if (inspector.is_wide == (wanted > 0)) return;
  inspector.is_wide = wanted > 0;
  float next = inspector.other_width;
  inspector.other_width = inspector.dock.width;
  inspector.dock.width =
      next > 0 ? next : fmaxf(fminf(wanted, WIDEST_SHARE * window_width / ui_em()), inspector.dock.width);
}

// Returns whether it was asked to close.
static bool draw_dock(void) {
  ui_begin_dock(&inspector.dock);
  time_bar_draw_controls(2 * ui_icon_width());
  ui_same_line_for_icon();
  inspector.dock.on_left ^=
      ui_icon_button(inspector.dock.on_left ? ICON_DOCK_RIGHT : ICON_DOCK_LEFT, "Other side", false);
  ui_tooltip("Move to the other side");
  ui_same_line_for_icon();
  bool closes = ui_icon_button(ICON_CLOSE, "Close", false);
  ui_tooltip("Close (F1)");
  time_bar_draw_timeline();
  draw_tabs();
  const Panel *panel = inspector.in_view;
  if (panel) ui_separator();
  if (panel && ui_begin_scroll(panel->title, 0, false)) {
    panel->draw();
    ui_end_scroll();
  }
  ui_end_dock();
  return closes;
}

static void lay_out(void) {
  int width, height;
  window_pixel_size(&width, &height);
  if (inspector.dock.bottom == 0) inspector.dock.bottom = (float)height;
  bool settled = false;
  for (int i = 0; inspector.is_open && !settled && i < MAX_LAYOUTS; i++) {
    if (inspector.mouse.inside || inspector.mouse.held)
      ui_move_mouse(inspector.mouse.x, inspector.mouse.y);
    else
      ui_lose_mouse();
    ui_begin_frame(width, height, window_density());
    choose_width((float)width);
    bool closes = draw_dock();
    settled = ui_end_frame();
    if (closes) inspector_hide();
  }
  inspector.mouse.unseen = false;
}

// ImGui sees only how things stand at each layout, so every click and key gets layouts of its own. None is
// then lost or misplaced, however slow the sketch.
static void send_button(int button, bool down) {
  if (inspector.mouse.unseen) lay_out();
  if (!inspector.is_open) return;
  ui_set_button(button, down);
  lay_out();
}

static bool claims_mouse(void) {
  return inspector.mouse.held ||
         (!input_mouse_is_held(&playback.input) && ui_claims_point(inspector.mouse.x, inspector.mouse.y));
}

static bool take_mouse_button(int button, bool down) {
  if (inspector.mouse.unseen) lay_out();
  const Panel *panel = inspector.in_view;
  if (button == INPUT_MOUSE_LEFT)
    inspector.mouse.points = down && panel && panel->point && !claims_mouse() &&
                             panel->point(inspector.mouse.x, inspector.mouse.y, false);
  bool claimed = down && (inspector.mouse.points || claims_mouse());
  if (claimed) inspector.mouse.held |= 1U << button;
  send_button(button, down);
  if (!down) inspector.mouse.held &= ~(1U << button);
  return claimed;
}

static bool is_modifier(int key) { return key >= input_button("shift") && key <= input_button("super"); }

static bool take_key(int key) {
  if (key >= input_button("f1") || is_modifier(key)) return is_modifier(key) && ui_is_typing();
  if (!ui_is_typing()) return key == input_button("escape") && ui_dismiss_popup();
  send_button(key, true);
  ui_set_button(key, false);
  lay_out();
  return true;
}

// The sketch is given every release, so that nothing sticks.
static bool take_while_open(const Event *event) {
  bool is_mouse = event->button < INPUT_MOUSE_BUTTONS;
  switch (event->kind) {
  case EVENT_PRESS: return is_mouse ? take_mouse_button(event->button, true) : take_key(event->button);
  case EVENT_REPEAT: return ui_is_typing() && take_key(event->button);
  case EVENT_RELEASE: return is_mouse && take_mouse_button(event->button, false);
  case EVENT_MOVE:
    if (inspector.mouse.points && inspector.in_view && inspector.in_view->point)
      inspector.in_view->point(inspector.mouse.x, inspector.mouse.y, true);
    return claims_mouse();
  case EVENT_CHARACTER:
    if (!ui_is_typing()) return false;
    ui_type(event->character);
    lay_out();
    return true;
  case EVENT_SCROLL:
    if (!claims_mouse()) return false;
    ui_scroll((float)event->x, (float)event->y);
    lay_out();
    return true;
  default: return false;
  }
}

static void follow_mouse(const Event *event) {
  inspector.mouse.unseen = true;
  inspector.mouse.inside = event->kind == EVENT_MOVE;
  if (!inspector.mouse.inside) return;
  inspector.mouse.x = roundf((float)event->x * window_density());
  inspector.mouse.y = roundf((float)event->y * window_density());
}

bool inspector_take_event(const Event *event) {
  bool presses = event->kind == EVENT_PRESS;
  if (event->kind == EVENT_MOVE || event->kind == EVENT_LEAVE) follow_mouse(event);
  if (inspector.started && (presses || event->kind == EVENT_RELEASE) && is_modifier(event->button))
    ui_set_button(event->button, presses);
  if (presses && event->button == input_button("f1")) {
    inspector.is_open ? inspector_hide() : inspector_show(NULL);
    lay_out();
    return true;
  }
  if (!inspector.is_open) return false;
  inspector_refresh();
  return take_while_open(event);
}

void inspector_sides(float *left, float *right) {
  *left = *right = 0;
  if (!inspector.is_open) return;
  if (ui_dock_reach() == 0) lay_out();
  *(inspector.dock.on_left ? left : right) = ui_dock_reach() / window_density();
}

void inspector_lay_out(float bottom) {
  refresh_note_painting();
  if (!inspector.is_open) return;
  inspector.dock.bottom = fmaxf(bottom * window_density(), 1);
  lay_out();
}

void inspector_render(void) {
  if (inspector.is_open) ui_render();
}

void inspector_close(void) {
  inspector_hide();
  if (inspector.started) ui_close();
}
