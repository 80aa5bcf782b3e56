// Shaders saved as JSON, in the shape of Shadertoy's API or of its site.
#include "dialects/shadertoy/shadertoy.h"

#include "base/log.h"
#include "base/path.h"
#include "base/words.h"
#include "dialects/json_text.h"
#include "os/filesystem.h"

// In the order in which they run.
enum { TAB_CUBE = TOY_SITE_CHANNELS, TAB_IMAGE, TAB_COMMON, TAB_SOUND, TAB_COUNT };
static const char *const TAB_NAMES[] = {"Buffer A", "Buffer B", "Buffer C", "Buffer D",
                                        "Cube A",   "Image",    "Common",   "Sound"};

static const struct {
  const char *api_id, *site_id, *preview;
} TARGETS[] = {{"257", "4dXGR8", "buffer00.png"},
               {"258", "XsXGR8", "buffer01.png"},
               {"259", "4sXGR8", "buffer02.png"},
               {"260", "XdfGR8", "buffer03.png"},
               {"41", "4dX3Rr", "cubemap00.png"}};

static json_object *member(json_object *object, const char *key) {
  json_object *value = NULL;
  json_object_object_get_ex(object, key, &value);
  return value;
}

// Numbers and booleans read as their text, and what is absent as "".
static const char *text_at(json_object *object, const char *key) {
  json_object *value = member(object, key);
  return value ? json_object_get_string(value) : "";
}

static const char *either_text(json_object *object, const char *api_key, const char *site_key) {
  return text_at(object, member(object, api_key) ? api_key : site_key);
}

static json_object *first_of(json_object *list) {
  return json_list_length(list) ? json_object_array_get_idx(list, 0) : NULL;
}

// The tab that an input or output names, or -1.
static int target_tab(json_object *link) {
  const char *id = text_at(link, "id"), *name = path_name(either_text(link, "src", "filepath"));
  for (int i = 0; i < (int)COUNT_OF(TARGETS); i++)
    if (!strcmp(id, TARGETS[i].api_id) || !strcmp(id, TARGETS[i].site_id) ||
        !strcmp(name, TARGETS[i].preview))
      return i;
  return -1;
}

static int buffer_tab(json_object *pass, json_object *const tabs[TAB_COUNT]) {
  int tab = target_tab(first_of(member(pass, "outputs")));
  if (tab >= 0 && tab < TAB_CUBE) return tab;
  const char *letter = strrchr(text_at(pass, "name"), ' ');
  if (letter && letter[1] >= 'A' && letter[1] <= 'D') return letter[1] - 'A';
  for (tab = 0; tab + 1 < TAB_CUBE && tabs[tab];) tab++;
  return tab;
}

static bool sort_passes(const Toy *toy, json_object *passes, json_object *tabs[TAB_COUNT]) {
  static const char *const types[] = {"buffer", "cubemap", "image", "common", "sound", NULL};
  for (size_t i = 0; i < json_list_length(passes); i++) {
    json_object *pass = json_object_array_get_idx(passes, i), *code = member(pass, "code");
    const char *type = member(pass, "type") ? text_at(pass, "type") : "image";
    int kind = words_find(types, type);
    if (kind < 0) return words_reject(types, type, "pass type", toy->error);
    int tab = kind ? TAB_CUBE + kind - 1 : buffer_tab(pass, tabs);
    if (tabs[tab]) return error_set(toy->error, "there is more than one %s pass", TAB_NAMES[tab]);
    if (!json_object_is_type(code, json_type_string) ||
        strlen(json_object_get_string(code)) != (size_t)json_object_get_string_len(code))
      return error_set(toy->error, "the %s pass has no \"code\" that is text", TAB_NAMES[tab]);
    tabs[tab] = pass;
  }
  return tabs[TAB_IMAGE] ||
         error_set(toy->error, "not a Shadertoy shader: no \"renderpass\" has the type \"image\"");
}

static EffectInput read_sampler(json_object *sampler) {
  const char *filter = text_at(sampler, "filter");
  return (EffectInput){.filter = !strcmp(filter, "nearest")  ? SAMPLE_NEAREST
                                 : !strcmp(filter, "mipmap") ? SAMPLE_MIPMAP
                                                             : SAMPLE_LINEAR,
                       .wrap = !strcmp(text_at(sampler, "wrap"), "repeat") ? WRAP_REPEAT : WRAP_CLAMP,
                       .top_row_first = strcmp(text_at(sampler, "vflip"), "true") != 0,
                       .srgb = !strcmp(text_at(sampler, "srgb"), "true")};
}

// Only the last part of the site's path is used, so that a shader cannot name a file elsewhere.
static bool wire_media(Toy *toy, ToyChannel *channel, MediaKind kind, const char *name) {
  char *folder = path_folder(toy->request->path);
  char *mirrored = string_format("%smedia/a/%s", folder, name), *beside = path_join(folder, name);
  bool done = toy_wire_media(toy, channel, kind, path_is_file(mirrored) ? mirrored : beside);
  free(beside);
  free(mirrored);
  free(folder);
  return done;
}

static bool read_input(Toy *toy, json_object *input, ToyChannel *channel) {
  static const char *const kinds[] = {"texture", "video", "music", "cubemap", "volume", NULL}; // as MediaKind
  const char *type = either_text(input, "ctype", "type");
  const char *name = path_name(either_text(input, "src", "filepath"));
  int tab = target_tab(input), kind = words_find(kinds, type);
  *channel = (ToyChannel){.state = CHANNEL_WIRED, .input = read_sampler(member(input, "sampler"))};
  if (tab >= 0 && !strcmp(type, tab == TAB_CUBE ? "cubemap" : "buffer")) {
    channel->shape = tab == TAB_CUBE ? TEXELS_CUBE : TEXELS_FLAT;
    channel->input = (EffectInput){.feed = FEED_TARGET,
                                   .target = toy_target(toy, TAB_NAMES[tab], tab == TAB_CUBE),
                                   .filter = channel->input.filter,
                                   .wrap = channel->input.wrap};
    return true;
  }
  if (!strcmp(type, "keyboard")) {
    channel->input = (EffectInput){.feed = FEED_KEYBOARD, .filter = SAMPLE_NEAREST};
    return true;
  }
  if (!strcmp(type, "mic")) return wire_media(toy, channel, MEDIA_MICROPHONE, "microphone");
  if (!strcmp(type, "webcam")) return wire_media(toy, channel, MEDIA_CAMERA, type);
  if (!strcmp(type, "musicstream")) return wire_media(toy, channel, MEDIA_SOUND, type);
  if (kind < 0) return wire_media(toy, channel, MEDIA_MOVIE, *type ? type : "an input with no type");
  return wire_media(toy, channel, (MediaKind)kind, *name ? name : type);
}

static bool read_inputs(Toy *toy, json_object *inputs, ToyPass *pass, int tab) {
  for (size_t i = 0; i < json_list_length(inputs); i++) {
    json_object *input = json_object_array_get_idx(inputs, i);
    const char *number = text_at(input, "channel");
    int index = *number - '0';
    if (index < 0 || index >= TOY_SITE_CHANNELS || number[1])
      return error_at(toy->error, toy->request->path, 0, "an input of %s needs a \"channel\" from 0 to 3",
                      TAB_NAMES[tab]);
    if (!pass->channels[index].state && !read_input(toy, input, pass->channels + index)) return false;
  }
  return true;
}

static bool add_tab(Toy *toy, json_object *const tabs[TAB_COUNT], int tab) {
  char *common = string_format("%s" GLSL_FILE_PART "Common", toy->request->path);
  char *file = string_format("%s" GLSL_FILE_PART "%s", toy->request->path, TAB_NAMES[tab]);
  ToyPass pass = {.common = {tabs[TAB_COMMON] ? common : NULL, text_at(tabs[TAB_COMMON], "code"), 1},
                  .code = {file, text_at(tabs[tab], "code"), 1},
                  .target =
                      tab >= TAB_IMAGE ? EFFECT_OUTPUT : toy_target(toy, TAB_NAMES[tab], tab == TAB_CUBE),
                  .draws = tab == TAB_SOUND ? DRAWS_SAMPLES : DRAWS_PICTURE};
  bool done = read_inputs(toy, member(tabs[tab], "inputs"), &pass, tab) && toy_add_pass(toy, &pass);
  toy_free_channels(&pass);
  free(file);
  free(common);
  return done;
}

static bool describe_shader(Toy *toy, json_object *root) {
  const char *path = toy->request->path;
  if (member(root, "shaders")) root = member(root, "shaders");
  if (json_list_length(root) > 1)
    log_warning(path, 0, "this holds %zu shaders, and the first is shown", json_list_length(root));
  if (json_list_length(root)) root = first_of(root);
  if (member(root, "Shader")) root = member(root, "Shader");
  if (member(root, "Error"))
    return error_at(toy->error, path, 0, "this is Shadertoy's refusal, not a shader: %s",
                    text_at(root, "Error"));
  json_object *tabs[TAB_COUNT] = {0};
  if (!sort_passes(toy, member(root, "renderpass"), tabs))
    return error_at(toy->error, path, 0, "%s", toy->error->message);
  for (int tab = 0; tab <= TAB_IMAGE; tab++)
    if (tabs[tab] && !add_tab(toy, tabs, tab)) return false;
  if (!tabs[TAB_SOUND] || !(strstr(text_at(tabs[TAB_SOUND], "code"), "mainSound") ||
                            strstr(text_at(tabs[TAB_COMMON], "code"), "mainSound")))
    return true;
  toy_begin_sound(toy);
  return add_tab(toy, tabs, TAB_SOUND);
}

bool toy_describe_json(Toy *toy) {
  const DialectRequest *request = toy->request;
  json_object *root = json_text_parse(request->text, strlen(request->text), "the file", request->path,
                                      request->first_line, toy->error);
  bool done = root && describe_shader(toy, root);
  json_object_put(root);
  return done;
}
