#include "tuning/knobs.h"

#include "base/root.h"
#include "base/text.h"
#include "os/clock.h"

#include <math.h>

static const double LISTENING_SECONDS = 10;

// A parameter may be made again by a save or a seek, so it goes by its name and its file.
typedef struct {
  char *name, *file;
  int component;
} Slider;

typedef struct {
  Slider slider;
  Knob knob, written; // the second is what the file had at the time
} Binding;

static struct {
  ARRAY(Binding) by_hand;
  Slider listener;
  double listens_until;
} knobs;

static void free_slider(Slider *slider) {
  free(slider->name);
  free(slider->file);
  *slider = (Slider){0};
}

static void release(void) {
  ARRAY_EACH (binding, knobs.by_hand) free_slider(&binding->slider);
  ARRAY_FREE(knobs.by_hand);
  free_slider(&knobs.listener);
}
ROOT_STATE(knobs, LIFETIME_FILES, release)

static Slider slider_of(const Parameter *parameter, int component) {
  return (Slider){string_copy(parameter->declared.name), string_copy(parameter->real_path), component};
}

static bool is_slider(const Slider *slider, const Parameter *parameter, int component) {
  return slider->name && slider->component == component &&
         strcmp(slider->name, parameter->declared.name) == 0 &&
         strcmp(slider->file, parameter->real_path) == 0;
}

static bool is_same(Knob a, Knob b) { return memcmp(&a, &b, sizeof a) == 0; }

// It forgets one whose file has been edited since.
static Binding *find(const Parameter *parameter, int component) {
  for (size_t i = 0; i < knobs.by_hand.count; i++) {
    Binding *binding = &knobs.by_hand.items[i];
    if (!is_slider(&binding->slider, parameter, component)) continue;
    if (is_same(binding->written, parameter->declared.knobs[component])) return binding;
    free_slider(&binding->slider);
    ARRAY_REMOVE(knobs.by_hand, i);
    break;
  }
  return NULL;
}

Knob knob_of(const Parameter *parameter, int component) {
  if (component >= parameter->declared.count) return (Knob){0};
  const Binding *binding = find(parameter, component);
  return binding ? binding->knob : parameter->declared.knobs[component];
}

bool knobs_are_changed(const Parameter *parameter) {
  for (int i = 0; i < parameter->declared.count; i++)
    if (find(parameter, i) && !is_same(knob_of(parameter, i), parameter->declared.knobs[i])) return true;
  return false;
}

bool knobs_are_bound(void) { return knobs.by_hand.count > 0 || parameters_have_knobs(); }

static void bind(const Parameter *parameter, int component, Knob knob) {
  if (!find(parameter, component))
    ARRAY_PUSH(knobs.by_hand,
               (Binding){slider_of(parameter, component), .written = parameter->declared.knobs[component]});
  find(parameter, component)->knob = knob;
}

void knob_unbind(const Parameter *parameter, int component) { bind(parameter, component, (Knob){0}); }

void knobs_listen(const Parameter *parameter, int component) {
  free_slider(&knobs.listener);
  if (parameter) knobs.listener = slider_of(parameter, component);
  knobs.listens_until = clock_now() + LISTENING_SECONDS;
}

bool knobs_are_listening(void) { return knobs.listener.name && clock_now() < knobs.listens_until; }

bool knobs_listen_for(const Parameter *parameter, int component) {
  return knobs_are_listening() && is_slider(&knobs.listener, parameter, component);
}

static bool answers_to(const Parameter *parameter, int component, Knob turned) {
  Knob own = knob_of(parameter, component);
  return own.is_bound && own.control == turned.control && (!own.channel || own.channel == turned.channel);
}

// The knob leaves any other slider that it moved.
static void learn(const Parameters *list, Knob knob) {
  ARRAY_EACH (parameter, *list)
    for (int i = 0; i < (*parameter)->declared.count; i++) {
      bool listens = is_slider(&knobs.listener, *parameter, i);
      if (listens != answers_to(*parameter, i, knob)) bind(*parameter, i, listens ? knob : (Knob){0});
    }
  knobs_listen(NULL, 0);
}

// Few digits are kept, since they may be saved to source.
static double value_at(const EffectParameter *declared, int component, double share) {
  if (declared->control == CONTROL_TOGGLE) return round(share);
  if (declared->control == CONTROL_COLOR) return round(share * UINT8_MAX) / UINT8_MAX;
  if (declared->control == CONTROL_MENU)
    return declared->values.items[lround(share * (double)(declared->values.count - 1))];
  double low = declared->minimum[component], high = declared->maximum[component], span = high - low;
  double step = declared->step == 0 && declared->is_whole ? 1 : declared->step;
  if (share == 0 || span == 0) return low;
  double scale = pow(10, 4 - floor(log10(fabs(step > 0 ? step : span))));
  double value = step > 0 ? low + step * fmin(round(share * span / step), floor(span / step + 1e-9))
                          : low + share * span;
  return share == 1 && step == 0 ? high : round(value * scale) / scale;
}

bool knobs_turn(Knob knob, double share) {
  if (!knobs_are_bound() && !knobs_are_listening()) return false;
  Parameters list = parameters_list();
  if (knobs_are_listening()) learn(&list, knob);
  bool any = false;
  ARRAY_EACH (parameter, list)
    for (int i = 0; i < (*parameter)->declared.count; i++) {
      if (!answers_to(*parameter, i, knob)) continue;
      double value[4];
      memcpy(value, (*parameter)->value, sizeof value);
      value[i] = value_at(&(*parameter)->declared, i, share);
      parameter_set(*parameter, value);
      any = true;
    }
  ARRAY_FREE(list);
  return any;
}
