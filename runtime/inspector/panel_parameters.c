// The sliders, colour pickers, toggles and menus, and Save to source.
#include "inspector/panel_parameters.h"

#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "controllers/midi.h"
#include "inspector/inspector.h"
#include "inspector/ui/ui.h"
#include "inspector/ui/ui_values.h"
#include "session/app.h"
#include "tuning/knobs.h"
#include "tuning/parameters.h"
#include "tuning/parameters_save.h"

#include <math.h>
#include <stdio.h>

enum { LABEL_BYTES = 320 };

static const float COLUMNS[] = {7.2F, 0, 1.2F}; // the name, the control, and its reset button

static struct {
  bool was_offered;
  struct {
    SaveResults results;
    int saved;                // until something is tuned again
    unsigned saves, restarts; // the app's, counting the reload that this save brings
    bool met_fault;
  } last_save;
} panel;

static void forget_save(void) {
  save_results_free(&panel.last_save.results);
  panel.last_save.saved = 0;
}
ROOT_STATE(panel, LIFETIME_FILES, forget_save)

void parameters_panel_offer(void) {
  if (panel.was_offered || !parameters_any()) return;
  panel.was_offered = true;
  inspector_show(&PARAMETERS_PANEL);
}

static void save(void) {
  forget_save();
  panel.last_save.results = parameters_save();
  ARRAY_EACH (result, panel.last_save.results) panel.last_save.saved += !result->refusal;
  panel.last_save.saves = app.saves + (panel.last_save.saved > 0);
  panel.last_save.restarts = app.restarts;
  panel.last_save.met_fault = app_fault(0) != NULL;
}

static bool is_save_outdated(void) {
  return app.saves > panel.last_save.saves || app.restarts != panel.last_save.restarts ||
         (panel.last_save.met_fault && !panel.last_save.saved && !app_fault(0));
}

static void draw_knob(const Parameter *parameter, int index, const char *name) {
  Knob knob = knob_of(parameter, index);
  char label[LABEL_BYTES];
  if (knobs_listen_for(parameter, index) && midi_has_device()) {
    ui_text(UI_ACCENT, "Turn a knob to bind it");
  } else if (knob.is_bound) {
    ui_align_with_controls();
    ui_textf(UI_DIM, knob.channel ? "Knob %d, channel %d" : "Knob %d", knob.control, knob.channel);
    ui_same_line();
    snprintf(label, sizeof label, "Unbind %.300s", name);
    if (ui_reset_button(label)) knob_unbind(parameter, index);
  }
}

static bool edit_component(const Parameter *parameter, int index, double *value) {
  const EffectParameter *declared = &parameter->declared;
  char name[LABEL_BYTES];
  snprintf(name, sizeof name, "%s%s%.*s", declared->name, declared->count > 1 ? "." : "", declared->count > 1,
           &"xyzw"[index]);
  if (declared->control == CONTROL_TOGGLE) {
    bool on = *value != 0, changed = (declared->is_event ? ui_trigger : ui_switch)(name, &on);
    *value = on;
    return changed;
  }
  double step = declared->step == 0 && declared->is_whole ? 1 : declared->step;
  bool was_clicked, changed = ui_slider(name, value, declared->minimum[index], declared->maximum[index], step,
                                        &was_clicked);
  if (changed || was_clicked) knobs_listen(was_clicked ? parameter : NULL, index);
  draw_knob(parameter, index, name);
  if (!changed) return false;
  if (declared->is_whole) *value = round(*value);
  if (declared->is_unsigned) *value = fmax(*value, 0);
  return true;
}

static bool edit_item(const EffectParameter *declared, double *value) {
  char number[LABEL_BYTES];
  snprintf(number, sizeof number, "%g", *value);
  int item = parameter_item(declared, *value);
  if (!ui_menu(declared->name, (const char *const *)declared->labels.items, (int)declared->labels.count,
               &item, number))
    return false;
  *value = declared->values.items[item];
  return true;
}

static bool edit(const Parameter *parameter, double value[4]) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->control == CONTROL_COLOR) return ui_color(declared->name, value, declared->count);
  if (declared->control == CONTROL_MENU) return edit_item(declared, value);
  bool changed = false;
  for (int i = 0; i < declared->count; i++) changed |= edit_component(parameter, i, &value[i]);
  return changed;
}

static void explain(const Parameter *parameter) {
  const EffectParameter *declared = &parameter->declared;
  Text tip = {0};
  text_add(&tip, declared->name);
  if (parameter_is_overridden(parameter))
    text_add(&tip, "\nThe sketch sets this uniform. Give it a param call's value to tune it.");
  else if (declared->control == CONTROL_SLIDER)
    text_addf(&tip,
              "\nFrom %g to %g. Ctrl-click to type a value.\nClick, then turn a MIDI knob, to bind the two.",
              declared->minimum[0], declared->maximum[0]);
  if (parameter->read_by_top_level) text_add(&tip, "\nThe top level reads it, so a change runs that again.");
  ui_tooltip(tip.chars);
  free(tip.chars);
}

static void draw_row(Parameter *parameter) {
  const EffectParameter *declared = &parameter->declared;
  bool is_overridden = parameter_is_overridden(parameter), is_changed = parameter_is_changed(parameter);
  char label[LABEL_BYTES];
  ui_cell();
  ui_align_with_controls();
  ui_clipped(is_overridden ? UI_DIM : is_changed ? UI_ACCENT : UI_PLAIN, declared->name);
  explain(parameter);

  double value[4];
  memcpy(value, is_overridden ? parameter->scripts_value : parameter->value, sizeof value);
  ui_cell();
  ui_push_disabled(is_overridden);
  bool edited = edit(parameter, value);
  ui_pop_disabled();
  if (edited) parameter_set(parameter, value);
  if (edited) panel.last_save.saved = 0;

  ui_cell();
  snprintf(label, sizeof label, "Reset %s", declared->name);
  if (is_changed && !declared->is_event && ui_reset_button(label)) parameter_reset(parameter);
}

static bool share_heading(const Parameter *a, const Parameter *b) {
  return strcmp(a->real_path, b->real_path) == 0;
}

static void draw_heading(const EffectParameter *declared) {
  const char *name = path_name(declared->file);
  bool is_built_in = declared->syntax == SYNTAX_BUILT_IN;
  char *heading = string_format("%.*s%s", (int)strcspn(name, is_built_in ? "." : GLSL_FILE_PART), name,
                                is_built_in ? " (built in)" : "");
  ui_heading(heading);
  free(heading);
}

static void draw_group(Parameter *const *first, Parameter *const *end) {
  draw_heading(&(*first)->declared);
  if (!ui_begin_table((*first)->real_path, COUNT_OF(COLUMNS), COLUMNS)) return;
  for (Parameter *const *each = first; each < end; each++) {
    ui_push_number((*each)->declared.line);
    draw_row(*each);
    ui_pop_id();
  }
  ui_end_table();
}

static bool is_still_changed(const SaveResult *result, const Parameters *list) {
  ARRAY_EACH (each, *list)
    if (parameter_needs_saving(*each) && strcmp((*each)->declared.name, result->name) == 0) return true;
  return false;
}

static void draw_last_save(const Parameters *list) {
  if (is_save_outdated()) forget_save();
  if (panel.last_save.saved) {
    ui_same_line();
    ui_textf(UI_GOOD, "Saved %d", panel.last_save.saved);
  }
  ARRAY_EACH (result, panel.last_save.results) {
    if (result->refusal && !is_still_changed(result, list)) {
      free(result->refusal);
      result->refusal = NULL;
    }
    if (!result->refusal) continue;
    char *text = string_format("%s was not saved: %s.", result->name, result->refusal);
    ui_wrapped(UI_WARNING, text);
    free(text);
  }
}

static void draw_actions(const Parameters *list) {
  bool any_changed = false;
  ARRAY_EACH (parameter, *list) any_changed |= parameter_needs_saving(*parameter);
  ui_push_disabled(!any_changed);
  if (ui_main_button("Save to source")) save();
  ui_tooltip("Writes each changed value over its default in your files");
  ui_same_line();
  if (ui_button("Reset all")) {
    forget_save();
    ARRAY_EACH (parameter, *list) parameter_reset(*parameter);
  }
  ui_pop_disabled();
  draw_last_save(list);
}

static void draw_hint(void) {
  ui_wrapped(UI_DIM, "Nothing to tune yet. Ask for a slider in Lua, or in a shader:");
  ui_push_code_font();
  ui_wrapped(UI_PLAIN, "param.slider(\"size\", 40, 0, 100)\nuniform float size; // = 40 [0, 100]");
  ui_pop_font();
}

static void draw(void) {
  Parameters list = parameters_list();
  if (list.count)
    draw_actions(&list);
  else
    draw_hint();
  if (list.count && ui_begin_scroll("parameters", 0, false)) {
    for (size_t first = 0, end = 1; first < list.count; first = end++) {
      while (end < list.count && share_heading(list.items[first], list.items[end])) end++;
      draw_group(list.items + first, list.items + end);
    }
    ui_end_scroll();
  }
  ARRAY_FREE(list);
}

const Panel PARAMETERS_PANEL = {.title = "Parameters", .draw = draw};
