#include "tuning/settings.h"

#include "base/array.h"
#include "base/color.h"
#include "base/literal.h"
#include "base/log.h"
#include "base/root.h"
#include "base/text.h"
#include "base/words.h"
#include "formats/image/image.h"
#include "formats/video/media_info.h"

#include <math.h>

// The command line is read once, so its settings can outlast the files that were opened first.
static struct {
  ARRAY(Setting) given;
  ARRAY(char *) known_names; // for suggestions, until the warnings have been given
  bool have_warned;
} settings;
ROOT_STATE(settings, LIFETIME_CONTEXT, settings_close)

static int read_numbers(const char *text, double numbers[16]) {
  for (int count = 0; count < 16;) {
    char *end;
    numbers[count++] = strtod(text, &end);
    if (end == text || (*end && *end != ',')) return 0;
    if (!*end) return count;
    text = end + 1;
  }
  return 0;
}

Setting setting_of_text(const char *text) {
  Setting setting = {.text = text};
  float color[4];
  if (strcmp(setting.text, "true") == 0 || strcmp(setting.text, "false") == 0)
    setting.numbers[setting.count++] = setting.text[0] == 't';
  else if (color_parse(setting.text, color))
    for (; setting.count < 4; setting.count++)
      setting.numbers[setting.count] = literal_shortest(color[setting.count]);
  else
    setting.count = read_numbers(setting.text, setting.numbers);
  return setting;
}

Setting setting_parse(const char *assignment) {
  size_t length = strcspn(assignment, "=");
  Setting setting = setting_of_text(assignment + length + 1);
  setting.name = string_slice(assignment, length);
  return setting;
}

void settings_add(const char *assignment) { ARRAY_PUSH(settings.given, setting_parse(assignment)); }

const Setting *settings_find(const char *name) {
  for (size_t i = settings.given.count; i-- > 0;)
    if (strcmp(settings.given.items[i].name, name) == 0) return &settings.given.items[i];
  return NULL;
}

const Setting *settings_at(size_t index) {
  return index < settings.given.count ? &settings.given.items[index] : NULL;
}

void settings_close(void) {
  ARRAY_EACH (setting, settings.given) free(setting->name);
  ARRAY_FREE(settings.given);
  ARRAY_EACH (name, settings.known_names) free(*name);
  ARRAY_FREE(settings.known_names);
}

void setting_warn(const Setting *setting, const char *cause) {
  log_warning("luster", 0, "--set %s=%s is ignored: %s", setting->name, setting->text, cause);
}

static bool read_numbers_as(const Setting *setting, int size, double *numbers, Error *error) {
  int count = setting->count;
  if (count != 1 && count != size && !(count + size == 7 && abs(count - size) == 1))
    return error_set(error, "it needs %d number%s", size, size == 1 ? "" : "s");
  for (int i = 0; i < size; i++)
    numbers[i] = count == 1 ? setting->numbers[0] : i < count ? setting->numbers[i] : 1;
  return true;
}

bool setting_fit(const Setting *setting, int size, double *numbers) {
  Error error;
  if (read_numbers_as(setting, size, numbers, &error)) return true;
  setting_warn(setting, error.message);
  return false;
}

// A shader's menu is only an int, and takes any.
static bool read_item(const Setting *setting, const EffectParameter *menu, double *value, Error *error) {
  bool is_number = !menu->has_text_items && setting->count == 1;
  ARRAY(const char *) labels = {0};
  ARRAY_EACH (label, menu->labels) ARRAY_PUSH(labels, *label);
  ARRAY_PUSH(labels, NULL);
  int item = is_number ? -1 : words_find(labels.items, setting->text);
  *value = item < 0 ? setting->numbers[0] : menu->values.items[item];
  bool found = item >= 0 || (is_number && menu->is_whole && *value == floor(*value) && isfinite(*value));
  ARRAY_EACH (each, menu->values) found |= is_number && *each == *value;
  if (!found) words_reject(labels.items, setting->text, "item", error);
  ARRAY_FREE(labels);
  return found;
}

bool setting_read(const Setting *setting, const EffectParameter *parameter, double value[4], Error *error) {
  ControlKind control = parameter->control;
  if (control == CONTROL_MENU) return read_item(setting, parameter, value, error);
  bool fits = read_numbers_as(setting, parameter->count, value, error);
  if (!fits && control == CONTROL_COLOR) return error_set(error, "%s, or #rrggbb", error->message);
  for (int i = 0; i < parameter->count; i++) {
    if (control == CONTROL_TOGGLE && (!fits || (value[i] != 0 && value[i] != 1)))
      return error_set(error, "it needs true or false");
    if (fits && !isfinite(value[i])) return error_set(error, "it needs a finite number");
    if (fits && parameter->is_whole && value[i] != floor(value[i]))
      return error_set(error, "it needs a whole number");
    if (fits && parameter->is_unsigned && value[i] < 0) return error_set(error, "it cannot be negative");
  }
  if (parameter->syntax == SYNTAX_LUA && setting->count == 1) value[3] = 1; // a grey is opaque
  return fits;
}

void settings_note_name(const char *name) {
  if (!settings.given.count || settings.have_warned) return;
  ARRAY_PUSH(settings.known_names, string_copy(name));
  ARRAY_EACH (setting, settings.given)
    setting->is_matched |=
        string_starts_with(setting->name, name) && strchr(".[", setting->name[strlen(name)]);
}

void settings_warn_of_unmatched(bool (*is_expected)(const char *name)) {
  if (!settings.given.count || settings.have_warned) return;
  settings.have_warned = true;
  ARRAY_PUSH(settings.known_names, NULL);
  ARRAY_EACH (setting, settings.given) {
    if (setting->is_matched || is_expected(setting->name)) continue;
    const char *nearest = words_nearest((const char *const *)settings.known_names.items, setting->name);
    log_warning("luster", 0, "--set %s=%s names no parameter or uniform of the first frame%s%s%s",
                setting->name, setting->text, nearest ? " (did you mean '" : "", nearest ? nearest : "",
                nearest ? "'?)" : "");
  }
}

static bool takes_image_file(const EffectInput *input) {
  bool is_flat = input->stand_in != STAND_IN_SKY && input->stand_in != STAND_IN_VOLUME;
  return input->slot > 0 || (input->feed != FEED_TARGET && input->feed != FEED_KEYBOARD && is_flat);
}

// Inputs that share the slot keep it.
static void leave_slot(EffectSpec *spec, EffectInput *leaver) {
  int slot = leaver->slot;
  leaver->slot = 0;
  ARRAY_EACH (pass, spec->passes)
    ARRAY_EACH (input, pass->inputs)
      if (input->slot == slot) return;
  ARRAY_EACH (pass, spec->passes)
    ARRAY_EACH (input, pass->inputs) input->slot -= input->slot > slot;
}

static void name_image(EffectSpec *spec, const Setting *setting) {
  bool is_image = image_is_image_path(setting->text) || media_is_sound_path(setting->text) ||
                  media_is_video_path(setting->text);
  bool is_sampler = false, taken = false;
  ARRAY_EACH (pass, spec->passes) {
    ARRAY_EACH (input, pass->inputs) {
      if (strcmp(input->sampler, setting->name) != 0) continue;
      is_sampler = true;
      if (!is_image || !takes_image_file(input)) continue;
      leave_slot(spec, input);
      effect_input_set_file(input, setting->text);
      taken = true;
    }
  }
  if (is_sampler && !taken)
    setting_warn(setting, is_image ? "that input takes no image file" : "it needs an image file");
}

void settings_name_images(EffectSpec *spec) {
  ARRAY_EACH (setting, settings.given)
    if (settings_find(setting->name) == setting) name_image(spec, setting);
}
