#include "app/export.h"

#include "app/app.h"
#include "base/log.h"
#include "base/path.h"
#include "gpu/device.h"
#include "media/image.h"
#include "platform/signals.h"

#include <ctype.h>

// Where a name such as shot_%04d.png takes the frame's number. It is never used as a format.
typedef struct {
  const char *start, *end; // NULL where the name has no number
  int digits;
} NumberField;

static NumberField find_number_field(const char *output) {
  for (const char *percent = path_name(output); (percent = strchr(percent, '%')); percent++) {
    size_t width = strspn(percent + 1, "0123456789");
    if (width > 2 || percent[1 + width] != 'd') continue;
    const char *end = percent + width + 2;
    bool starts_a_word = percent[1] != '0' && isalpha((unsigned char)*end); // 50%dark.png, my%20dog.png
    if (!starts_a_word) return (NumberField){percent, end, (int)strtol(percent + 1, NULL, 10)};
  }
  return (NumberField){0};
}

bool export_check_options(const Options *options, Error *error) {
  if (!options->output) return error_set(error, "render needs -o OUT, such as -o picture.png");
  if (options->end_frame - options->first_frame > 1 && !find_number_field(options->output).start)
    return error_set(error, "several frames need a numbered name, such as -o frame_%%04d.png");
  return image_check_save_path(options->output, error);
}

static bool save_frame(int frame, Error *error) {
  const char *output = app.options->output;
  NumberField field = find_number_field(output);
  char *path = field.start ? string_format("%.*s%0*d%s", (int)(field.start - output), output, field.digits,
                                           frame, field.end)
                           : string_copy(output);
  bool saved = app_screenshot(path, error);
  free(path);
  return saved;
}

static void fail(const Error *error) {
  log_error(error);
  app_quit(1);
}

void export_run(void) {
  const Options *options = app.options;
  Error error;
  while (app.frame < options->end_frame && !app_should_quit() && app_step(0)) {
    int frame = app.frame - 1;
    if (frame < options->first_frame)
      gpu_finish();
    else if (!save_frame(frame, &error))
      fail(&error);
  }
  if (app_fault(0)) app_quit(1);
  // A sketch may end a sequence early, but must leave something to show.
  bool cut_short = signals_want_exit() ? app.frame < options->end_frame : app.frame <= options->first_frame;
  if (app.exit_status || !cut_short) return;
  error_set(&error, "%s before frame %d", signals_want_exit() ? "interrupted" : "the sketch quit",
            app.frame > options->first_frame ? app.frame : options->first_frame);
  fail(&error);
}
