// Loose Shadertoy files: the graph that #iChannel lines make of them, or a folder with a file for each tab.
#include "dialects/shadertoy/shadertoy.h"

#include "base/log.h"
#include "base/path.h"
#include "base/words.h"
#include "formats/image/image.h"
#include "formats/video/media_info.h"
#include "os/filesystem.h"

#include <ctype.h>

// Without case, spaces or punctuation, and with "buffer" as "buf".
static const char *const TABS[] = {"bufa", "bufb", "bufc", "bufd", "image", "common", "sound", NULL};
enum { TAB_IMAGE = TOY_SITE_CHANNELS, TAB_COMMON, TAB_SOUND, TAB_COUNT };

typedef struct {
  Toy *toy;
  char *tabs[TAB_COUNT]; // the paths of the first file's neighbours, if it is a tab itself
  char *root;            // the first file's real path
  bool root_is_read;     // by a channel, so that it needs a target too
  int files;
  bool is_at_sound;
} Graph;

static int tab_of(const char *name) {
  char letters[16] = "";
  size_t count = 0;
  for (const char *at = name; *at && *at != '.' && count + 1 < sizeof letters; at++)
    if (!strchr(" _-", *at)) letters[count++] = (char)tolower((unsigned char)*at);
  if (string_starts_with(letters, "buffer")) memmove(letters + 3, letters + 6, count - 5);
  return words_find(TABS, letters);
}

static void find_tabs(Graph *graph, const char *path) {
  if (tab_of(path_name(path)) < 0) return;
  char *folder = path_folder(path);
  FolderListing listing;
  folder_list(folder, &listing);
  for (size_t i = 0; i < listing.count; i++) {
    const char *name = listing.items[i];
    int tab = tab_of(name);
    if (tab >= 0 && !graph->tabs[tab] && path_has_extension(name, path_extension(path)))
      graph->tabs[tab] = path_join(folder, name);
  }
  folder_listing_free(&listing);
  free(folder);
}

static bool add_code(Graph *graph, ToyCode code, int target);

// A file's pass is added when it is first named, after the passes that it reads.
static bool add_file(Graph *graph, const char *path, const char *real, int *target) {
  Toy *toy = graph->toy;
  size_t known = toy->spec->targets.count;
  bool is_root = strcmp(real, graph->root) == 0;
  graph->root_is_read |= is_root;
  for (*target = 0; *target < (int)known; ++*target)
    if (strcmp(toy->spec->targets.items[*target].name, real) == 0) return true;
  if (is_root) return toy_target(toy, real, false) >= 0;
  if (++graph->files >= EFFECT_MAX_PASSES)
    return error_at(toy->error, path, 0, "too many passes: the limit is %d", EFFECT_MAX_PASSES);
  Blob blob;
  if (!watch_read(toy->request->watch, path, GLSL_MAX_BYTES, &blob, toy->error)) return false;
  const char *text = string_skip_bom(blob.bytes);
  bool is_cube = dialect_defines_function(text, "mainCubemap") && !dialect_mentions(text, "mainImage");
  bool done =
      strlen(blob.bytes) == blob.size
          ? add_code(graph, (ToyCode){path, text, 1}, toy_target(toy, real, is_cube))
          : error_at(toy->error, path, 0, "this is neither an image that Luster reads nor a shader in UTF-8");
  free(blob.bytes);
  return done;
}

static bool wire_pass(Graph *graph, ToyChannel *channel, const char *path) {
  char *real = path_resolve(path);
  bool done = add_file(graph, path, real ? real : path, &channel->input.target);
  free(real);
  channel->input.feed = FEED_TARGET;
  if (done && graph->toy->spec->targets.items[channel->input.target].is_cube) channel->shape = TEXELS_CUBE;
  return done;
}

static bool wire_path(Graph *graph, ToyChannel *channel, const char *path, bool is_cube, bool is_remote) {
  Toy *toy = graph->toy;
  if (is_cube && (is_remote || image_is_image_path(path)))
    return toy_wire_media(toy, channel, MEDIA_CUBE, path);
  if (media_is_sound_path(path)) return toy_wire_media(toy, channel, MEDIA_SOUND, path);
  if (media_is_video_path(path)) return toy_wire_media(toy, channel, MEDIA_MOVIE, path);
  if (path_has_extension(path, "bin")) return toy_wire_media(toy, channel, MEDIA_VOLUME, path);
  if (is_remote || image_is_image_path(path)) return toy_wire_media(toy, channel, MEDIA_TEXTURE, path);
  return wire_pass(graph, channel, path);
}

// Nothing is downloaded: an address stands for the file of that name beside the shader.
static char *path_of_source(const char *source, const char *file, bool *is_remote) {
  if (string_starts_with(source, "file://")) source += strlen("file://");
  if (*source == '/' && path_root_length(source + 1) > 1) source++; // a drive follows
  if (string_starts_with(source, "buf://")) source += strlen("buf://");
  *is_remote = strstr(source, "://") != NULL;
  char *name = string_slice(source, strcspn(source, *is_remote ? "?#" : "")), *folder = path_folder(file);
  for (char *at = name; (at = strchr(at, '\\'));) *at = '/';
  char *path = path_join(folder, *is_remote ? path_name(name) : name);
  free(folder);
  free(name);
  return path;
}

static bool wire_directive(Graph *graph, ToyPass *pass, const ToyDirectives *directives, int index) {
  const __typeof__(*directives->channels) *wish = directives->channels + index;
  ToyChannel *channel = pass->channels + index;
  SampleFilter filter = wish->minify == SAMPLE_MIPMAP || !wish->magnify ? wish->minify : wish->magnify;
  channel->state = CHANNEL_WIRED;
  channel->input.filter = filter ? filter : SAMPLE_LINEAR;
  channel->input.wrap = wish->has_wrap ? wish->wrap : WRAP_REPEAT;
  channel->input.top_row_first = wish->is_cube;
  if (strcmp(wish->source, "self") == 0 || strcmp(wish->source, "file://self") == 0)
    return wire_pass(graph, channel, pass->code.file);
  if (strcmp(wish->source, "microphone") == 0)
    return toy_wire_media(graph->toy, channel, MEDIA_MICROPHONE, wish->source);
  if (strcmp(wish->source, "camera") == 0)
    return toy_wire_media(graph->toy, channel, MEDIA_CAMERA, wish->source);
  bool is_remote;
  char *path = path_of_source(wish->source, wish->file, &is_remote);
  bool done = wire_path(graph, channel, path, wish->is_cube, is_remote);
  Error *error = graph->toy->error;
  if (!done && !error->line)
    error_at(error, wish->file, wish->line, "iChannel%d: %s: %s", index, error->file, error->message);
  free(path);
  return done;
}

// The site's tabs do not record their wiring. The commonest has iChannel0 on Buffer A, and so on, except that
// an Image pass with only iChannel0 shows the last buffer.
static const char *guess_tab(const Graph *graph, const ToyPass *pass, int index) {
  static const char *const samplers[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
  if (!dialect_mentions(pass->code.text, samplers[index])) return NULL;
  bool shows_last = tab_of(path_name(pass->code.file)) == TAB_IMAGE;
  const char *last = graph->tabs[0];
  for (int i = 1; i < TOY_SITE_CHANNELS; i++) {
    shows_last = shows_last && !dialect_mentions(pass->code.text, samplers[i]);
    if (graph->tabs[i]) last = graph->tabs[i];
  }
  return shows_last ? last : graph->tabs[index];
}

static bool wire_tab(Graph *graph, ToyPass *pass, int index) {
  const char *path = guess_tab(graph, pass, index);
  if (!path) return true;
  log_warning(graph->toy->request->path, 0,
              "which channel reads which buffer is a guess: say so with lines like #iChannel0 "
              "\"file://Buffer A.glsl\"");
  pass->channels[index] = (ToyChannel){.state = CHANNEL_GUESSED, .input.filter = SAMPLE_LINEAR};
  return wire_pass(graph, pass->channels + index, path);
}

static bool wire_and_add(Graph *graph, ToyPass *pass, const ToyDirectives *directives) {
  for (int i = 0; i < TOY_CHANNELS; i++) {
    if (directives->channels[i].source && !wire_directive(graph, pass, directives, i)) return false;
    if (!directives->has_any && !pass->draws && i < TOY_SITE_CHANNELS && !wire_tab(graph, pass, i))
      return false;
  }
  bool is_shown = pass->target == EFFECT_OUTPUT && graph->root_is_read && !graph->is_at_sound;
  if (is_shown) pass->target = toy_target(graph->toy, graph->root, false);
  if (!toy_add_pass(graph->toy, pass)) return false;
  if (is_shown) effect_add_showing_pass(graph->toy->spec, pass->target, true);
  return true;
}

static bool has_picture(const char *text) {
  return dialect_mentions(text, "mainImage") || dialect_mentions(text, "main");
}

static bool add_code(Graph *graph, ToyCode code, int target) {
  ToyDirectives directives = {0};
  bool done = toy_read_directives(graph->toy, code, &directives);
  bool is_tab = tab_of(path_name(code.file)) >= 0 && !toy_has_directive(code.text, "include", NULL);
  ToyPass pass = {.common.file = is_tab ? graph->tabs[TAB_COMMON] : NULL,
                  .code = code,
                  .declarations = directives.declarations.chars,
                  .target = target,
                  .is_loose = true,
                  .has_keyboard = directives.has_keyboard,
                  .is_strict = directives.is_strict};
  if (target == EFFECT_OUTPUT && dialect_defines_function(code.text, "mainSound"))
    pass.draws = graph->is_at_sound ? DRAWS_SAMPLES : has_picture(code.text) ? DRAWS_PICTURE : DRAWS_WAVEFORM;
  done = done && wire_and_add(graph, &pass, &directives);
  toy_free_channels(&pass);
  toy_free_directives(&directives);
  return done;
}

static bool check_draws_picture(const Toy *toy) {
  const char *text = toy->request->text, *path = toy->request->path;
  if (has_picture(text)) return true;
  if (dialect_defines_function(text, "mainCubemap"))
    return error_at(toy->error, path, 0, "this is a cube map pass: name it in another file's #iChannel line");
  return true;
}

// A whole program has a main of its own, which cannot make sound too.
static bool add_sound(Graph *graph, ToyCode root) {
  Toy *toy = graph->toy;
  const char *path = graph->tabs[TAB_SOUND];
  Blob tab = {0};
  if (path && !watch_read(toy->request->watch, path, GLSL_MAX_BYTES, &tab, toy->error)) return false;
  ToyCode code = path ? (ToyCode){path, string_skip_bom(tab.bytes), 1} : root;
  graph->is_at_sound =
      dialect_defines_function(code.text, "mainSound") && !dialect_defines_function(code.text, "main");
  if (graph->is_at_sound) toy_begin_sound(toy);
  bool done = !graph->is_at_sound || add_code(graph, code, EFFECT_OUTPUT);
  free(tab.bytes);
  return done;
}

bool toy_describe_loose(Toy *toy) {
  const DialectRequest *request = toy->request;
  if (!check_draws_picture(toy)) return false;
  Graph graph = {.toy = toy, .root = path_resolve(request->path)};
  if (!graph.root) graph.root = string_copy(request->path);
  if (request->is_file) find_tabs(&graph, request->path);
  ToyCode root = {request->path, request->text, request->first_line};
  bool done = add_code(&graph, root, EFFECT_OUTPUT) && add_sound(&graph, root);
  for (int i = 0; i < TAB_COUNT; i++) free(graph.tabs[i]);
  free(graph.root);
  return done;
}
