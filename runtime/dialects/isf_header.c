#include "dialects/isf_header.h"

#include "base/log.h"
#include "base/text.h"
#include "base/words.h"
#include "dialects/json_text.h"
#include "dialects/knob_text.h"
#include "dialects/size_expression.h"
#include "glsl/shader_text.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

// In the order of IsfType.
static const char *const TYPE_NAMES[] = {"event", "bool", "long",  "float",    "point2D", "color",
                                         "image", "cube", "audio", "audioFFT", NULL};

typedef struct {
  IsfHeader *header;
  const char *json, *path;
  size_t length;
  Error *error;
} Reader;

static const char *skip_spaces(const char *at) {
  while (isspace((unsigned char)*(at = shader_text_skip_blanks(at)))) at++;
  return at;
}

const char *isf_header_find(const char *text, size_t *length) {
  for (const char *at = text;;) {
    at = skip_spaces(at);
    if (*at == '#' || string_starts_with(at, "//")) {
      at += strcspn(at, "\r\n");
      continue;
    }
    const char *end = string_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    if (!end) return NULL;
    at += 2 + strspn(at + 2, "*");
    at = skip_spaces(at);
    if (at < end && *at == '{') {
      *length = (size_t)(end - at);
      return at;
    }
    at = end + 2;
  }
}

// Places the fault at the header's first, or last, string that reads `word`. json-c keeps no positions.
static bool locate(const Reader *reader, const char *word, bool last) {
  char *quoted = string_format("\"%s\"", word);
  const char *end = reader->json + reader->length, *place = NULL;
  for (const char *at = reader->json;
       (last || !place) && (at = memmem(at, end - at, quoted, strlen(quoted)));)
    place = at++;
  free(quoted);
  int line = reader->header->line + (place ? string_count_line_ends(reader->json, place - reader->json) : 0);
  return error_at(reader->error, reader->path, line, "%s", reader->error->message);
}

static bool refuse(const Reader *reader, const char *word, const char *complaint) {
  error_set(reader->error, "'%s' in the ISF header %s", word, complaint);
  return locate(reader, word, false);
}

static bool refuse_count(const Reader *reader, const char *key, int limit) {
  error_set(reader->error, "%s is past the limit of %d entries", key, limit);
  return locate(reader, key, false);
}

// Some files spell their keys in lower case.
static json_object *member(json_object *object, const char *key) {
  if (!json_object_is_type(object, json_type_object)) return NULL;
  json_object_object_foreach(object, name, value) {
    if (strcasecmp(name, key) == 0) return value;
  }
  return NULL;
}

static const char *string_of(json_object *value) {
  return json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
}

// Numbers are also found as booleans and as strings.
static double number_of(json_object *value, double fallback) {
  const char *text = string_of(value);
  if (text && strcasecmp(text, "true") == 0) return 1;
  if (!value || json_object_is_type(value, json_type_array) || json_object_is_type(value, json_type_object))
    return fallback;
  double number = json_object_get_double(value);
  return isfinite(number) ? number : fallback;
}

// A single number stands for every component.
static double component_of(json_object *value, int index, double fallback) {
  bool is_list = json_object_is_type(value, json_type_array);
  return number_of(is_list ? json_object_array_get_idx(value, index) : value, fallback);
}

const IsfInput *isf_header_input(const IsfHeader *header, const char *name) {
  ARRAY_EACH (input, header->inputs)
    if (strcmp(input->parameter.name, name) == 0) return input;
  return NULL;
}

static bool check_new_name(const Reader *reader, const char *name) {
  if (!*name || *string_skip_word(name) || isdigit((unsigned char)*name))
    return refuse(reader, name, "is not a valid GLSL name");
  if (!isf_header_input(reader->header, name)) return true;
  error_set(reader->error, "'%s' is named twice in the ISF header", name);
  return locate(reader, name, true);
}

static bool add_input(Reader *reader, const char *key, const char *name, IsfType type) {
  if (!name) return refuse(reader, key, "has an entry with no NAME");
  if (reader->header->inputs.count == ISF_MAX_INPUTS) return refuse_count(reader, key, ISF_MAX_INPUTS);
  if (!check_new_name(reader, name)) return false;
  ARRAY_PUSH(reader->header->inputs, (IsfInput){.type = type, .parameter.name = string_copy(name)});
  return true;
}

static void read_menu(EffectParameter *parameter, json_object *entry) {
  json_object *values = member(entry, "VALUES"), *labels = member(entry, "LABELS");
  for (size_t i = 0; i < json_list_length(values); i++) {
    double value = number_of(json_object_array_get_idx(values, i), (double)i);
    const char *label =
        i < json_list_length(labels) ? json_object_get_string(json_object_array_get_idx(labels, i)) : NULL;
    ARRAY_PUSH(parameter->values, value);
    ARRAY_PUSH(parameter->labels, label ? string_copy(label) : string_format("%g", value));
    parameter->control = CONTROL_MENU;
  }
}

static double unstated_default(const IsfInput *input, int component) {
  const EffectParameter *parameter = &input->parameter;
  if (parameter->values.count) return parameter->values.items[0];
  if (input->type == ISF_FLOAT) return parameter->minimum[0] / 2 + parameter->maximum[0] / 2;
  return input->type == ISF_COLOR && component == 3 ? 1 : parameter->minimum[component];
}

static void read_parameter(const Reader *reader, IsfInput *input, json_object *entry) {
  EffectParameter *parameter = &input->parameter;
  IsfType type = input->type;
  parameter->count = type == ISF_COLOR ? 4 : type == ISF_POINT ? 2 : 1;
  parameter->control = type <= ISF_BOOL ? CONTROL_TOGGLE : type == ISF_COLOR ? CONTROL_COLOR : CONTROL_SLIDER;
  parameter->is_whole = type == ISF_LONG;
  parameter->is_event = type == ISF_EVENT;
  parameter->file = string_copy(reader->path);
  parameter->line = reader->header->line;
  parameter->syntax = SYNTAX_ISF;
  if (type == ISF_LONG) read_menu(parameter, entry);
  if (member(entry, "MIDI")) knobs_read(json_object_get_string(member(entry, "MIDI")), parameter->knobs);
  for (int i = 0; i < parameter->count; i++) {
    json_object *stated = type == ISF_EVENT ? NULL : member(entry, "DEFAULT");
    double near = component_of(stated, i, 0);
    parameter->minimum[i] = component_of(member(entry, "MIN"), i, fmin(near, 0));
    parameter->maximum[i] = component_of(member(entry, "MAX"), i, fmax(fmax(near, parameter->minimum[i]), 1));
    double value = component_of(stated, i, unstated_default(input, i));
    parameter->defaults[i] = type <= ISF_BOOL ? value != 0 : type == ISF_LONG ? trunc(value) : value;
  }
}

// json-c reads a string that is no number as 0.
static bool check_number(const Reader *reader, const char *name, const char *key, json_object *value) {
  const char *text = string_of(value);
  if (!text || !strcasecmp(text, "true") || !strcasecmp(text, "false")) return true;
  char *end = NULL;
  if (isfinite(strtod(text, &end)) && !*end) return true;
  error_set(reader->error, "the %s of '%s' is \"%s\", which is not a number", key, name, text);
  shader_text_blame(text, strlen(text), reader->error);
  locate(reader, text, false);
  if (!strpbrk(text, "0123456789"))
    log_warning(reader->path, reader->error->line, "%s, so it counts as 0", reader->error->message);
  return !strpbrk(text, "0123456789");
}

static bool check_numbers(const Reader *reader, const EffectParameter *parameter, json_object *entry) {
  static const char *const KEYS[] = {"DEFAULT", "MIN", "MAX"};
  for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
    json_object *value = member(entry, KEYS[i]);
    size_t length = json_list_length(value);
    if (!check_number(reader, parameter->name, KEYS[i], value)) return false;
    for (size_t j = 0; j < length; j++)
      if (!check_number(reader, parameter->name, KEYS[i], json_object_array_get_idx(value, j))) return false;
    if (length <= (size_t)parameter->count) continue;
    error_set(reader->error,
              "the %s of '%s' has %zu numbers, not %d; a decimal comma must be a point, as in 0.5", KEYS[i],
              parameter->name, length, parameter->count);
    return locate(reader, parameter->name, false);
  }
  return true;
}

static bool read_input(Reader *reader, json_object *entry) {
  const char *name = string_of(member(entry, "NAME")), *type_name = string_of(member(entry, "TYPE"));
  if (!add_input(reader, "INPUTS", name, ISF_EVENT)) return false;
  if (!type_name) return refuse(reader, name, "has no TYPE");
  IsfInput *input = &ARRAY_LAST(reader->header->inputs);
  if (strcasecmp(type_name, "int") == 0) type_name = TYPE_NAMES[ISF_LONG]; // as MadMapper has it
  int type = 0;
  while (TYPE_NAMES[type] && strcasecmp(TYPE_NAMES[type], type_name) != 0) type++;
  if (!TYPE_NAMES[type]) {
    words_reject(TYPE_NAMES, type_name, "ISF input type", reader->error);
    return locate(reader, type_name, false);
  }
  input->type = (IsfType)type;
  if (input->type < ISF_IMAGE)
    read_parameter(reader, input, entry);
  else
    input->parameter.maximum[0] = number_of(member(entry, "MAX"), 0);
  return input->type >= ISF_IMAGE || check_numbers(reader, &input->parameter, entry);
}

static bool read_import(Reader *reader, const char *name, json_object *entry) {
  const char *type = string_of(member(entry, "TYPE")), *path = string_of(member(entry, "PATH"));
  IsfType kind = type && strcasecmp(type, "cube") == 0 ? ISF_CUBE : ISF_IMAGE;
  if (!add_input(reader, "IMPORTED", name, kind)) return false;
  if (!path && kind == ISF_IMAGE) return refuse(reader, name, "has no PATH");
  ARRAY_LAST(reader->header->inputs).is_imported = true;
  ARRAY_LAST(reader->header->inputs).path = path ? string_copy(path) : NULL;
  return true;
}

static bool default_size_variable(void *context, const char *name, double *value) {
  enum { TYPICAL_SIZE = 1000 };
  const IsfInput *input = isf_header_input(context, name);
  *value = 1;
  if (strcmp(name, "u_density") == 0) return true;
  *value = input ? input->parameter.defaults[0] : TYPICAL_SIZE;
  return (input && input->type < ISF_IMAGE) || strcmp(name, "WIDTH") == 0 || strcmp(name, "HEIGHT") == 0;
}

// Trying the expression now gives a fault in it a line.
static bool read_size(const Reader *reader, json_object *value, char **size) {
  const char *text = json_object_get_string(value);
  if (!text || !*text) return true;
  double unused;
  if (!size_expression_evaluate(text, default_size_variable, reader->header, &unused, reader->error))
    return locate(reader, text, false);
  free(*size);
  *size = string_copy(text);
  return true;
}

static int buffer_index(const IsfHeader *header, const char *name) {
  for (size_t i = 0; i < header->buffers.count; i++)
    if (strcmp(header->buffers.items[i].target.name, name) == 0) return (int)i;
  return -1;
}

// Several entries may each say something of one buffer.
static bool read_buffer(Reader *reader, const char *name, json_object *entry, bool persistent) {
  IsfHeader *header = reader->header;
  if (buffer_index(header, name) < 0) {
    if (header->buffers.count == EFFECT_MAX_PASSES)
      return refuse_count(reader, "PERSISTENT_BUFFERS", EFFECT_MAX_PASSES);
    if (!check_new_name(reader, name)) return false;
    ARRAY_PUSH(header->buffers, (IsfBuffer){.target.name = string_copy(name)});
  }
  IsfBuffer *buffer = header->buffers.items + buffer_index(header, name);
  buffer->persistent |= persistent || number_of(member(entry, "PERSISTENT"), 0) != 0;
  if (number_of(member(entry, "FLOAT"), 0) != 0) buffer->target.precision = PRECISION_FLOAT;
  return read_size(reader, member(entry, "WIDTH"), &buffer->target.width) &&
         read_size(reader, member(entry, "HEIGHT"), &buffer->target.height);
}

static bool read_persistent_buffer(Reader *reader, const char *name, json_object *entry) {
  if (!name) return refuse(reader, "PERSISTENT_BUFFERS", "has an entry with no NAME");
  return read_buffer(reader, name, entry, true);
}

static void warn_of_unknown_keys(const Reader *reader, json_object *pass) {
  static const char *const KEYS[] = {"TARGET", "PERSISTENT",  "FLOAT", "WIDTH",
                                     "HEIGHT", "DESCRIPTION", "NAME",  NULL};
  enum { MAX_WARNINGS = 4 };
  if (!json_object_is_type(pass, json_type_object)) return;
  int warnings = 0;
  json_object_object_foreach(pass, key, value) {
    const char *nearest = words_nearest(KEYS, key);
    if (!value || (nearest && strcasecmp(nearest, key) == 0)) continue;
    if (++warnings > MAX_WARNINGS) return;
    Error note;
    Reader noting = *reader;
    noting.error = &note;
    words_reject(KEYS, key, "ISF pass key", &note);
    locate(&noting, key, false);
    log_warning(note.file, note.line, "%s", note.message);
  }
}

static bool read_pass(Reader *reader, json_object *entry) {
  IsfHeader *header = reader->header;
  if (header->passes.count == EFFECT_MAX_PASSES) return refuse_count(reader, "PASSES", EFFECT_MAX_PASSES);
  warn_of_unknown_keys(reader, entry);
  const char *name = string_of(member(entry, "TARGET"));
  bool has_target = name && *name;
  if (has_target && !read_buffer(reader, name, entry, false)) return false;
  ARRAY_PUSH(header->passes, has_target ? buffer_index(header, name) : EFFECT_OUTPUT);
  return true;
}

static bool read_list(Reader *reader, json_object *root, const char *key,
                      bool (*read)(Reader *, json_object *)) {
  json_object *list = member(root, key);
  if (list && !json_object_is_type(list, json_type_array)) return refuse(reader, key, "must be a list");
  for (size_t i = 0; i < json_list_length(list); i++)
    if (!read(reader, json_object_array_get_idx(list, i))) return false;
  return true;
}

// Takes entries keyed by their names, a list of entries that each have a NAME, or a list of names.
static bool read_named(Reader *reader, json_object *entries,
                       bool (*read)(Reader *, const char *, json_object *)) {
  for (size_t i = 0; i < json_list_length(entries); i++) {
    json_object *entry = json_object_array_get_idx(entries, i), *name = member(entry, "NAME");
    if (!read(reader, string_of(name ? name : entry), entry)) return false;
  }
  if (!json_object_is_type(entries, json_type_object)) return true;
  json_object_object_foreach(entries, name, entry) {
    if (!read(reader, name, entry)) return false;
  }
  return true;
}

static bool read_json(Reader *reader) {
  if (reader->length > ISF_MAX_HEADER_BYTES)
    return error_at(reader->error, reader->path, reader->header->line,
                    "the ISF header is longer than the limit of %d bytes", ISF_MAX_HEADER_BYTES);
  char *plain = shader_text_plain(reader->json, reader->length);
  json_object *root = json_text_parse(plain, strlen(plain), "the ISF header", reader->path,
                                      reader->header->line, reader->error);
  free(plain);
  bool read = root && read_list(reader, root, "INPUTS", read_input) &&
              read_named(reader, member(root, "IMPORTED"), read_import) &&
              read_named(reader, member(root, "PERSISTENT_BUFFERS"), read_persistent_buffer) &&
              read_list(reader, root, "PASSES", read_pass);
  json_object_put(root);
  return read;
}

bool isf_header_read(IsfHeader *header, const char *text, const char *path, int first_line, Error *error) {
  Reader reader = {.header = header, .path = path, .error = error};
  reader.json = isf_header_find(text, &reader.length);
  *header =
      (IsfHeader){.line = first_line + (reader.json ? string_count_line_ends(text, reader.json - text) : 0)};
  if (reader.json && !read_json(&reader)) return false;
  if (!header->passes.count) ARRAY_PUSH(header->passes, EFFECT_OUTPUT);
  return true;
}

void isf_header_hand_over(IsfHeader *header, EffectSpec *spec) {
  ARRAY_EACH (input, header->inputs) {
    if (input->type < ISF_IMAGE)
      ARRAY_PUSH(spec->parameters, input->parameter);
    else
      free(input->parameter.name);
    free(input->path);
  }
  ARRAY_EACH (buffer, header->buffers) ARRAY_PUSH(spec->targets, buffer->target);
  ARRAY_FREE(header->inputs);
  ARRAY_FREE(header->buffers);
  ARRAY_FREE(header->passes);
}
