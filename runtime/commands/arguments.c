#include "commands/arguments.h"

#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "commands/examples.h"
#include "dialects/dialect.h"
#include "export/export.h"
#include "export/page/page.h"
#include "formats/take/take_data.h"
#include "formats/video/video.h"
#include "os/filesystem.h"
#include "os/udp.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>

enum {
  MAX_SIDE = 32768,
  MAX_SUPERSAMPLE = 8,
  MAX_SCALE = 32,
  MAX_MOMENTS = 256,
  MAX_CELLS_ACROSS = 256,
  MAX_FRAME = 1000000000,
  DEFAULT_CAP_MIB = 2048,
  DEFAULT_HISTORY_MIB = 256,
  DEFAULT_FPS = 60,
  VIDEO_SECONDS = 5
};

typedef struct Flag Flag;

typedef struct {
  Options *options;
  const char *flag, *value;
  const Flag *run_flag, *live_flag, *render_flag; // the last given of each kind
  int frame_choices;
  Error *error;
} Parser;

static bool expected(const Parser *parser, const char *what) {
  return error_set(parser->error, "%s needs %s, not '%s'", parser->flag, what, parser->value);
}

static bool read_real(const Parser *parser, double least, double most, double *number) {
  char *end;
  *number = strtod(parser->value, &end);
  if (end != parser->value && !*end && *number >= least && *number <= most) return true;
  return error_set(parser->error, "%s needs a number from %.10g to %.10g, not '%s'", parser->flag, least,
                   most, parser->value);
}

static bool read_whole(const Parser *parser, int least, int most, int *number) {
  double real;
  if (!read_real(parser, least, most, &real)) return false;
  *number = (int)real;
  return *number == real || expected(parser, "a whole number");
}

static bool read_pair(const char *text, char separator, int most, int *first, int *second) {
  char *end;
  long long a = strtoll(text, &end, 10);
  if (!isdigit((unsigned char)text[0]) || tolower((unsigned char)*end) != separator ||
      !isdigit((unsigned char)end[1]))
    return false;
  long long b = strtoll(end + 1, &end, 10);
  if (*end || a > most || b > most) return false;
  *first = (int)a;
  *second = (int)b;
  return true;
}

static bool read_mebibytes(const Parser *parser, int least, size_t *bytes) {
  int mebibytes = 0;
  bool valid = read_whole(parser, least, 1 << 24, &mebibytes);
  *bytes = (size_t)mebibytes > SIZE_MAX >> 20 ? SIZE_MAX : (size_t)mebibytes << 20;
  return valid;
}

#define READER(name) static bool name(Parser *parser __attribute__((unused)), Options *options)

READER(read_size) {
  return (read_pair(parser->value, 'x', MAX_SIDE, &options->width, &options->height) && options->width &&
          options->height) ||
         expected(parser, "WIDTHxHEIGHT, each from 1 to 32768, such as 1280x720");
}

READER(read_sheet) {
  return (read_pair(parser->value, 'x', MAX_CELLS_ACROSS, &options->sheet[0], &options->sheet[1]) &&
          options->sheet[0] && options->sheet[1]) ||
         expected(parser, "COLUMNSxROWS, each from 1 to 256, such as 8x4");
}

READER(read_frame) {
  parser->frame_choices++;
  bool valid = read_whole(parser, 0, MAX_FRAME, &options->first_frame);
  options->end_frame = options->first_frame + 1;
  return valid;
}

READER(read_frames) {
  parser->frame_choices++;
  return (read_pair(parser->value, ':', MAX_FRAME, &options->first_frame, &options->end_frame) &&
          options->first_frame < options->end_frame) ||
         expected(parser, "A:B with A below B, such as 0:120");
}

READER(read_seconds) {
  parser->frame_choices++;
  return read_real(parser, 0.001, 86400, &options->seconds);
}

READER(read_seed) {
  char *end;
  errno = 0;
  options->given.seed = true;
  options->seed = strtoll(parser->value, &end, 10);
  return (end != parser->value && !*end && !errno) || expected(parser, "a whole number");
}

READER(read_samples) {
  bool valid = read_whole(parser, 0, 64, &options->samples);
  if (options->samples == 0) options->samples = 1;
  return valid;
}

READER(read_include) {
  ARRAY_PUSH(options->include_folders, parser->value);
  return true;
}

READER(read_pack) {
  ARRAY_PUSH(options->packed, parser->value);
  return *parser->value || expected(parser, "the name of a file or a folder");
}

READER(read_macro) {
  const char *end = string_skip_word(parser->value);
  if (end == parser->value || isdigit((unsigned char)parser->value[0]) || (*end && *end != '=') ||
      strpbrk(end, "\r\n"))
    return expected(parser, "NAME or NAME=VALUE");
  ARRAY_PUSH(options->macros, parser->value);
  return true;
}

READER(read_setting) {
  const char *equals = strchr(parser->value, '=');
  if (!equals || equals == parser->value || !equals[1])
    return expected(parser, "NAME=VALUE, such as speed=2 or tint=1,0,0");
  ARRAY_PUSH(options->settings, parser->value);
  return true;
}

READER(read_dialect) {
  options->dialect = parser->value;
  return words_find(dialect_names(), parser->value) >= 0 ||
         words_reject(dialect_names(), parser->value, "dialect", parser->error);
}

READER(read_device) {
  options->device = parser->value;
  return *parser->value || expected(parser, "a number, 'software' or part of a name from --devices");
}

READER(read_osc) {
  const char *colon = strrchr(parser->value, ':'), *host = colon ? parser->value : "localhost",
             *port = colon ? colon + 1 : parser->value;
  int length = colon ? (int)(colon - host) : (int)strlen(host),
      brackets = length > 1 && *host == '[' && host[length - 1] == ']';
  snprintf(options->osc.host, sizeof options->osc.host, "%.*s", length - 2 * brackets, host + brackets);
  if (strcmp(options->osc.host, "localhost") == 0)
    snprintf(options->osc.host, sizeof options->osc.host, "127.0.0.1");
  long number = port[strspn(port, "0123456789")] ? 0 : strtol(port, NULL, 10);
  options->osc.port = number <= UINT16_MAX ? (int)number : 0;
  return (options->osc.port && udp_is_address(options->osc.host)) ||
         expected(parser,
                  "a port from 1 to 65535, perhaps after an IP address, such as 9000 or 0.0.0.0:9000");
}

READER(read_microphone) {
  return *(options->microphone = parser->value) || expected(parser, "the name of a file");
}
READER(read_camera) { return *(options->camera = parser->value) || expected(parser, "the name of a file"); }
READER(read_output) { return (options->output = parser->value) != NULL; }
READER(read_template) { return (options->template_name = parser->value) != NULL; }
READER(read_copy) { return (options->copy_to = parser->value) != NULL; }
READER(read_supersample) { return read_whole(parser, 1, MAX_SUPERSAMPLE, &options->supersample); }
READER(read_scale) { return read_real(parser, 1, MAX_SCALE, &options->scale); }
READER(read_motion_blur) { return read_whole(parser, 1, MAX_MOMENTS, &options->motion_blur); }
READER(read_shutter) { return read_real(parser, 0.001, 1, &options->shutter); }
READER(read_json) { return options->json = true; }
READER(read_fps) { return read_real(parser, 0.001, 10000, &options->fps); }
READER(read_quit_after) { return read_whole(parser, 1, MAX_FRAME, &options->quit_after); }
READER(read_timeout) { return read_real(parser, 0, 86400, &options->timeout); }
READER(read_max_memory) { return read_mebibytes(parser, 1, &options->max_memory); }
READER(read_max_gpu_memory) { return read_mebibytes(parser, 1, &options->max_gpu_memory); }
READER(read_history) { return read_mebibytes(parser, 0, &options->history); }
READER(read_take) { return *(options->take = parser->value) || expected(parser, "the name of a file"); }
READER(read_transparent) { return options->transparent = true; }
READER(read_no_batching) { return options->no_batching = true; }
READER(read_editor) { return options->editor = true; }
READER(read_webgl) { return options->webgl = true; }
READER(read_no_vsync) { return options->no_vsync = true; }
READER(read_fullscreen) { return options->fullscreen = true; }
READER(read_headless) { return options->headless = true; }
READER(read_control) { return options->control = true; }
READER(read_help) { return (options->command = COMMAND_HELP); }
READER(read_version) { return (options->command = COMMAND_VERSION); }
READER(read_devices) { return (options->command = COMMAND_DEVICES); }

// An example runs live, or is rendered if there is an output.
enum {
  EXAMPLES = 1 << COMMAND_EXAMPLES,
  LIVE = 1 << COMMAND_RUN | EXAMPLES,
  RENDER = 1 << COMMAND_RENDER | EXAMPLES,
  CHECK = 1 << COMMAND_CHECK,
  NEW = 1 << COMMAND_NEW,
  ANY = LIVE | RENDER | CHECK,
  ALWAYS = ANY | NEW
};

static const char *const COMMAND_NAMES[] = {"render", "check", "new", "examples", NULL};

static const struct {
  int commands;
  const char *name;
} FLAG_GROUPS[] = {{ANY, "running a sketch or a shader"},
                   {LIVE, "live runs"},
                   {RENDER, "`luster render`"},
                   {CHECK, "`luster check`"},
                   {NEW, "`luster new`"},
                   {EXAMPLES, "`luster examples`"},
                   {ALWAYS, "any command"}};

struct Flag {
  const char *name;
  char letter;
  int commands;
  const char *value, *help;
  bool (*read)(Parser *parser, Options *options);
};

static const Flag FLAGS[] = {
    {"--size", 0, ANY, "WxH", "picture size (default 1280x720); overrides app.window", read_size},
    {"--samples", 0, ANY, "N", "multisampling (default 4, or 1 for a shader); overrides app.window",
     read_samples},
    {"--fps", 0, ANY, "N", "fixed step of 1/N seconds (with no window 60, or 50 for a GIF)", read_fps},
    {"--seed", 0, ANY, "N", "random seed (default 0)", read_seed},
    {"--set", 0, ANY, "NAME=VALUE", "sets a parameter or uniform; 1,0,0 is a vector", read_setting},
    {"--take", 0, ANY, "FILE", "plays a saved performance: its seed, size, steps, input and tuning",
     read_take},
    {"--microphone", 0, ANY, "FILE", "a sound that stands in for the microphone", read_microphone},
    {"--camera", 0, ANY, "FILE", "a video that stands in for the camera", read_camera},
    {"--dialect", 0, ANY, "NAME", "the shader's dialect, where it is not to be detected", read_dialect},
    {"--include", 'I', ANY, "DIR", "where shaders look for includes", read_include},
    {"--define", 'D', ANY, "NAME[=VALUE]", "defines a macro in every shader", read_macro},
    {"--transparent", 0, ANY, NULL, "keeps alpha in saved pictures, and in every video but MP4",
     read_transparent},
    {"--timeout", 0, ANY, "S", "longest a script may hold a frame (default 2, check 10, render 0: no limit)",
     read_timeout},
    {"--max-memory", 0, ANY, "MIB", "cap on Lua's memory (default 2048)", read_max_memory},
    {"--max-gpu-memory", 0, ANY, "MIB", "cap on textures and meshes (default 2048)", read_max_gpu_memory},
    {"--no-batching", 0, ANY, NULL, "draws every call alone, to compare pictures or speed", read_no_batching},
    {"--webgl", 0, ANY, NULL, "draws as a web page would, within the limits of WebGL 2", read_webgl},
    {"--device", 0, ANY, "NAME", "what draws with no window: software, or a number or name from --devices",
     read_device},
    {"--help", 'h', ALWAYS, NULL, "prints this", read_help},
    {"--version", 0, ALWAYS, NULL, "prints the version", read_version},
    {"--devices", 0, ALWAYS, NULL, "prints the renderer in use, and the devices to choose from",
     read_devices},
    {"--quit-after", 0, LIVE, "N", "leaves after N frames", read_quit_after},
    {"--history", 0, LIVE, "MIB", "memory for rewinding (default 256, 0 for none)", read_history},
    {"--no-vsync", 0, LIVE, NULL, "runs as fast as it can", read_no_vsync},
    {"--fullscreen", 0, LIVE, NULL, "starts in full screen", read_fullscreen},
    {"--headless", 0, LIVE, NULL, "runs with no window", read_headless},
    {"--control", 0, LIVE, NULL, "takes commands on standard input", read_control},
    {"--osc", 0, LIVE, "[HOST:]PORT", "listens for OSC messages, on 127.0.0.1 unless told", read_osc},
    {"--output", 'o', RENDER, "OUT",
     ".png, .exr, .hdr, .mp4, .mov, .webm, .gif, .html, name_%04d.png, or - for raw RGBA", read_output},
    {"--frame", 0, RENDER, "N", "the frame to save (default 0)", read_frame},
    {"--frames", 0, RENDER, "A:B", "frames A to B-1", read_frames},
    {"--seconds", 0, RENDER, "S",
     "the frames of the first S seconds (default for a video: a companion's length, or 5)", read_seconds},
    {"--scale", 0, RENDER, "N", "the same composition with N times the pixels each way", read_scale},
    {"--supersample", 0, RENDER, "N", "draws N times as wide and high, and averages (up to 8)",
     read_supersample},
    {"--motion-blur", 0, RENDER, "N", "averages N moments of each frame (up to 256)", read_motion_blur},
    {"--shutter", 0, RENDER, "SHARE", "how much of a frame those moments span (default 0.5)", read_shutter},
    {"--sheet", 0, RENDER, "CxR", "a sprite sheet of C by R frames, each of --size", read_sheet},
    {"--editor", 0, RENDER, NULL, "gives a web page an editor beside the picture", read_editor},
    {"--pack", 0, RENDER, "PATH", "puts one more file or folder in a web page", read_pack},
    {"--json", 0, CHECK, NULL, "prints the errors and warnings as JSON", read_json},
    {"--template", 0, NEW, "NAME", "2d (the default), 3d, shader, particles, effect, post or audio",
     read_template},
    {"--copy", 0, EXAMPLES, "DIR", "copies the example there, with all that it needs", read_copy},
};

enum { FLAG_COUNT = COUNT_OF(FLAGS), FIRST_LONG_CODE = 256, NOT_A_FLAG = 1 };

static const Flag *flag_for(int code) {
  for (int i = 0; i < FLAG_COUNT; i++)
    if (code && (code == FLAGS[i].letter || code == FIRST_LONG_CODE + i)) return &FLAGS[i];
  return NULL;
}

static bool reject_flag(const char *given, Error *error) {
  const char *names[FLAG_COUNT + 1] = {0};
  for (int i = 0; i < FLAG_COUNT; i++) names[i] = FLAGS[i].name;
  return words_reject(names, given, "option", error);
}

static bool reject_misplaced(const Flag *flag, Error *error) {
  size_t group = 0;
  while (FLAG_GROUPS[group].commands != flag->commands) group++;
  return error_set(error, "%s is for %s", flag->name, FLAG_GROUPS[group].name);
}

static bool read_flag(Parser *parser, int code, const char *given) {
  const Flag *flag = flag_for(code == ':' || code == '?' ? optopt : code);
  if (!flag) return reject_flag(optopt ? (char[]){'-', (char)optopt, '\0'} : given, parser->error);
  if (code == ':' && flag->value) return error_set(parser->error, "%s needs a value: %s", given, flag->value);
  if (code == '?' || code == ':') return error_set(parser->error, "%s takes no value", flag->name);
  if (!(flag->commands & 1 << parser->options->command)) return reject_misplaced(flag, parser->error);
  if (flag->commands != EXAMPLES) parser->run_flag = flag;
  if (flag->commands == LIVE) parser->live_flag = flag;
  if (flag->commands == RENDER) parser->render_flag = flag;
  parser->flag = flag->name;
  parser->value = optarg;
  return flag->read(parser, parser->options);
}

static bool read_arguments(Parser *parser, int argc, char **argv) {
  Options *options = parser->options;
  struct option long_flags[FLAG_COUNT + 1] = {0};
  for (int i = 0; i < FLAG_COUNT; i++)
    long_flags[i] = (struct option){FLAGS[i].name + 2, FLAGS[i].value ? required_argument : no_argument, NULL,
                                    FIRST_LONG_CODE + i};
  optind = 0;
  for (int code; options->command < COMMAND_HELP &&
                 (code = getopt_long(argc, argv, "-:ho:I:D:", long_flags, NULL)) != -1;) {
    if (code == NOT_A_FLAG)
      ARRAY_PUSH(options->files, optarg);
    else if (!read_flag(parser, code, argv[optind - 1]))
      return false;
  }
  for (int i = optind; i < argc; i++) ARRAY_PUSH(options->files, argv[i]);
  return true;
}

static bool settle_example(const Parser *parser, Options *options) {
  Error *error = parser->error;
  if (options->files.count > 1) return error_set(error, "name one example, not %zu", options->files.count);
  if (options->copy_to && parser->run_flag)
    return error_set(error, "%s is for running an example, which --copy does not", parser->run_flag->name);
  if (options->copy_to) return options->files.count == 1 || error_set(error, "name the example to copy");
  if (options->files.count == 0)
    return !parser->run_flag || error_set(error, "%s needs the name of an example", parser->run_flag->name);
  if (options->output && parser->live_flag) return reject_misplaced(parser->live_flag, error);
  if (!options->output && parser->render_flag)
    return error_set(error, "%s needs -o OUT too", parser->render_flag->name);
  options->found_path = examples_find(options->files.items[0], error);
  options->files.items[0] = options->found_path;
  options->command = options->output ? COMMAND_RENDER : COMMAND_RUN;
  return options->found_path != NULL;
}

static bool runs_files(const Options *options) { return options->command <= COMMAND_CHECK; }

static bool settle_run(Parser *parser, Options *options) {
  bool renders = options->command == COMMAND_RENDER;
  if (options->files.count == 0) return error_set(parser->error, "name a sketch or a shader to run");
  if (!options->found_path && (options->found_path = files_shader_in(options->files.items[0])))
    options->files.items[0] = options->found_path;
  if (options->headless && options->fullscreen)
    return error_set(parser->error, "--fullscreen needs a window, which --headless leaves out");
  if (parser->frame_choices > 1)
    return error_set(parser->error, "give only one of --frame, --frames and --seconds");
  options->headless |= options->command != COMMAND_RUN;
  if (options->device && !options->headless)
    return error_set(parser->error, "--device needs --headless, since the desktop chooses a window's device");
  options->given.fps = options->fps > 0;
  options->given.frames = parser->frame_choices > 0;
  bool films = options->output && video_is_path(options->output);
  if (options->headless && options->fps == 0)
    options->fps = films ? fmin(DEFAULT_FPS, video_max_fps(options->output)) : DEFAULT_FPS;
  films |= options->output && export_is_raw(options);
  double seconds = films && !options->given.frames ? VIDEO_SECONDS : options->seconds;
  // Examining slows a script down.
  if (options->timeout < 0) options->timeout = renders ? 0 : options->command == COMMAND_CHECK ? 10 : 2;
  if (seconds > 0) options->end_frame = (int)fmax(round(seconds * options->fps), 1);
  if (options->sheet[0] && !options->given.frames) options->end_frame = options->sheet[0] * options->sheet[1];
  if (renders && options->output && page_is_path(options->output))
    return page_settle_options(options, parser->error);
  if (options->editor || options->packed.count)
    return error_set(parser->error, "--editor and --pack are for a web page, as in -o page.html");
  return !renders || export_check_options(options, parser->error);
}

static bool settle(Parser *parser, Options *options) {
  if (options->command == COMMAND_NEW && options->files.count != 1)
    return error_set(parser->error, "name one folder for the new sketch");
  if (options->command == COMMAND_EXAMPLES && !settle_example(parser, options)) return false;
  return !runs_files(options) || settle_run(parser, options);
}

// A first word that is no option and no file, and does not look like a path, may be meant as a command.
static bool is_bare_word(const char *word) {
  return isalpha((unsigned char)*word) && !strchr(word, '.') && path_name(word) == word && !path_exists(word);
}

static bool read_bare_word(Options *options, const char *word, bool has_operand, Error *error) {
  if (strcmp(word, "help") == 0) options->command = COMMAND_HELP;
  if (strcmp(word, "version") == 0) options->command = COMMAND_VERSION;
  if (options->command != COMMAND_RUN) return true;
  const char *nearest = words_nearest(COMMAND_NAMES, word);
  if (nearest)
    return error_set(error, "'%.60s' is no command, file or folder (did you mean '%s'?)", word, nearest);
  return !has_operand || error_set(error, "'%.60s' is no command, file or folder", word);
}

bool options_parse(Options *options, int argc, char **argv, Error *error) {
  size_t cap = (size_t)DEFAULT_CAP_MIB << 20;
  *options = (Options){.end_frame = 1,
                       .supersample = 1,
                       .scale = 1,
                       .motion_blur = 1,
                       .timeout = -1,
                       .max_memory = cap,
                       .max_gpu_memory = cap,
                       .history = (size_t)DEFAULT_HISTORY_MIB << 20};
  int named = argc > 1 ? words_find(COMMAND_NAMES, argv[1]) : -1, skipped = named >= 0;
  if (skipped) options->command = COMMAND_RENDER + named;
  if (!skipped && argc > 1 && is_bare_word(argv[1]) &&
      !read_bare_word(options, argv[1], argc > 2 && argv[2][0] != '-', error))
    return false;
  Parser parser = {.options = options, .error = error};
  if (!read_arguments(&parser, argc - skipped, argv + skipped)) return false;
  if (!settle(&parser, options)) return false;
  ARRAY_PUSH(options->files, NULL);
  ARRAY_PUSH(options->include_folders, NULL);
  ARRAY_PUSH(options->macros, NULL);
  return !runs_files(options) || files_sort(&options->inputs, options->files.items, error);
}

void options_free(Options *options) {
  if (options->played) take_free(options->played);
  free(options->played);
  free(options->found_path);
  ARRAY_FREE(options->files);
  ARRAY_FREE(options->inputs.images);
  ARRAY_FREE(options->settings);
  ARRAY_FREE(options->packed);
  ARRAY_FREE(options->include_folders);
  ARRAY_FREE(options->macros);
}

static void print_flags(const char *heading, int commands) {
  printf("\nFor %s:\n", heading);
  for (const Flag *flag = FLAGS; flag < FLAGS + FLAG_COUNT; flag++) {
    if (flag->commands != commands) continue;
    int used = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
    used += printf("%s %s", flag->name, flag->value ? flag->value : "");
    printf("%*s%s\n", 30 - used, "", flag->help);
  }
}

void options_print_help(void) {
  puts("Luster, a Lua graphics playground.\n\n"
       "Usage:\n"
       "  luster FILES [options]                opens a window, and reloads on every save\n"
       "  luster render FILES -o OUT [options]  renders a picture, a video or a web page\n"
       "  luster check FILES [--json]           runs a few frames, and reports errors and warnings\n"
       "  luster new DIR [--template NAME]      starts a sketch, with editor completion set up\n"
       "  luster examples [NAME] [options]      lists the examples, or runs, renders or copies one\n\n"
       "FILES is a Lua sketch, a folder that holds main.lua or one shader, a model, or a shader of any\n"
       "dialect followed by its companions: a vertex shader, a model, images, videos and sounds.");
  for (size_t i = 0; i < COUNT_OF(FLAG_GROUPS); i++)
    print_flags(FLAG_GROUPS[i].name, FLAG_GROUPS[i].commands);
  puts("\nKeys: Esc quits, F1 opens the inspector, F2 checks the frame, F5 restarts, F6 pauses, F7 steps,\n"
       "Shift+F5 replays, Shift+F7 steps back, F9 records, F11 goes full screen, F12 saves a screenshot.");
}
