#include "draw/settings.h"

#include "base/array.h"
#include "base/color.h"
#include "base/log.h"
#include "base/text.h"
#include "media/image.h"

static ARRAY(Setting) settings;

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

void settings_add(const char *assignment) {
  size_t length = strcspn(assignment, "=");
  Setting setting = {string_slice(assignment, length), assignment + length + 1, 0, {0}};
  float color[4];
  if (strcmp(setting.text, "true") == 0 || strcmp(setting.text, "false") == 0)
    setting.numbers[setting.count++] = setting.text[0] == 't';
  else if (color_parse(setting.text, color))
    for (; setting.count < 4; setting.count++) setting.numbers[setting.count] = color[setting.count];
  else
    setting.count = read_numbers(setting.text, setting.numbers);
  ARRAY_PUSH(settings, setting);
}

const Setting *settings_find(const char *name) {
  for (size_t i = settings.count; i-- > 0;)
    if (strcmp(settings.items[i].name, name) == 0) return &settings.items[i];
  return NULL;
}

const Setting *settings_at(size_t index) { return index < settings.count ? &settings.items[index] : NULL; }

void settings_close(void) {
  ARRAY_EACH (setting, settings) free(setting->name);
  ARRAY_FREE(settings);
}

bool setting_fit(const Setting *setting, int size, double *numbers) {
  int count = setting->count;
  if (count != 1 && count != size && !(count + size == 7 && abs(count - size) == 1)) {
    log_warning("luster", 0, "--set %s=%s is ignored: it needs %d number%s", setting->name, setting->text,
                size, size == 1 ? "" : "s");
    return false;
  }
  for (int i = 0; i < size; i++)
    numbers[i] = count == 1 ? setting->numbers[0] : i < count ? setting->numbers[i] : 1;
  return true;
}

static bool takes_image_file(const EffectInput *input) {
  bool is_flat = input->stand_in != STAND_IN_SKY && input->stand_in != STAND_IN_VOLUME;
  return input->slot > 0 || (input->feed == FEED_IMAGE && is_flat);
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
  bool is_image = image_is_image_path(setting->text), is_sampler = false, taken = false;
  ARRAY_EACH (pass, spec->passes) {
    ARRAY_EACH (input, pass->inputs) {
      if (strcmp(input->sampler, setting->name) != 0) continue;
      is_sampler = true;
      if (!is_image || !takes_image_file(input)) continue;
      leave_slot(spec, input);
      free(input->path);
      input->path = string_copy(setting->text);
      input->feed = FEED_IMAGE;
      taken = true;
    }
  }
  if (is_sampler && !taken)
    log_warning("luster", 0, "--set %s=%s is ignored: %s", setting->name, setting->text,
                is_image ? "that input takes no image file" : "it needs an image file");
}

void settings_name_images(EffectSpec *spec) {
  ARRAY_EACH (setting, settings)
    if (settings_find(setting->name) == setting) name_image(spec, setting);
}
