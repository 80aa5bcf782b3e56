#include "session/devices.h"

#include "base/text.h"
#include "gpu/device.h"
#include "session/options.h"
#include "window/headless.h"
#include "window/window.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Says what the current context is or, with no loader, the first line of why there is none.
static void describe(Text *text, GlLoader loader, Error *error) {
  GpuDriver driver;
  if (loader && gpu_identify(loader, &driver, error))
    text_addf(text, "%s, OpenGL %d.%d", driver.renderer, driver.version / 100, driver.version / 10 % 10);
  else
    text_addf(text, "unavailable: %.*s", (int)strcspn(error->message, "\n"), error->message);
}

static bool describe_device(Text *text, int device) {
  Error error;
  GlLoader loader = headless_open(device, &error);
  describe(text, loader, &error);
  headless_close();
  return loader != NULL;
}

static bool describe_window(Text *text) {
  Error error;
  GlLoader loader = window_open(1, 1, false, &error);
  describe(text, loader, &error);
  if (!loader) return false;
  char *system = window_describe_system();
  text_addf(text, ", on %s", system);
  free(system);
  window_close();
  return true;
}

static void list_devices(Text *text) {
  int count = headless_device_count();
  for (int device = 0; device < count; device++) {
    text_addf(text, "\n  %d  ", device);
    describe_device(text, device);
    if (headless_device_is_software(device)) text_add(text, ", software");
  }
  if (count == 0) text_add(text, " none");
}

int devices_print(void) {
  Text text = {0};
  text_add(&text, "Window: ");
  bool can_draw = describe_window(&text);
  text_add(&text, "\nHeadless: ");
  can_draw |= describe_device(&text, HEADLESS_ANY_DEVICE);
  text_add(&text, "\nDevices:");
  list_devices(&text);
  puts(text.chars);
  free(text.chars);
  return can_draw ? 0 : STATUS_FAULT;
}

// Only an open context can tell its renderer's name.
static GlLoader open_if_named(int device, const char *name) {
  Error ignored;
  GpuDriver driver;
  GlLoader loader = headless_open(device, &ignored);
  if (loader && gpu_identify(loader, &driver, &ignored) && strcasestr(driver.renderer, name)) return loader;
  headless_close();
  return NULL;
}

static GlLoader open_if_chosen(int device, const char *choice) {
  char *end;
  long number = strtol(choice, &end, 10);
  bool is_number = !*end;
  if (!is_number && strcasecmp(choice, "software") != 0) return open_if_named(device, choice);
  Error ignored;
  bool fits = is_number ? number == device : headless_device_is_software(device);
  return fits ? headless_open(device, &ignored) : NULL;
}

GlLoader devices_open(const char *choice, Error *error) {
  if (!choice) return headless_open(HEADLESS_ANY_DEVICE, error);
  for (int device = 0, count = headless_device_count(); device < count; device++) {
    GlLoader loader = open_if_chosen(device, choice);
    if (loader) return loader;
  }
  Text list = {0};
  list_devices(&list);
  error_set(error, "--device '%.60s' fits no device that can draw. The devices are:%s", choice, list.chars);
  free(list.chars);
  return NULL;
}
