// Reads the VS Code extension's directives from a loose file and the files that it includes.
#include "dialects/shadertoy/shadertoy.h"

#include "base/path.h"
#include "base/words.h"
#include "dialects/knob_text.h"
#include "glsl/shader_text.h"
#include "os/filesystem.h"

#include <ctype.h>
#include <math.h>

enum { MAX_FILES = 256 };

typedef struct {
  Toy *toy;
  ToyDirectives *found;
  ARRAY(char *) files; // those already read, by their real paths
  int uniforms;
} Reader;

static size_t name_length(const char *at) { return (size_t)(string_skip_word(at) - at); }

// Steps over the word or sign, if it comes next.
static bool take(const char **at, const char *wanted) {
  const char *next = shader_text_skip_blanks(*at);
  size_t length = strlen(wanted);
  if (strncmp(next, wanted, length) != 0 || (name_length(wanted) && name_length(next) != length))
    return false;
  *at = next + length;
  return true;
}

static char *take_name(const char **at) {
  const char *name = shader_text_skip_blanks(*at);
  *at = name + name_length(name);
  return string_slice(name, (size_t)(*at - name));
}

// NULL where no closed quotation comes next.
static char *take_quoted(const char **at) {
  const char *start = shader_text_skip_blanks(*at);
  if (*start != '"' && *start != '\'') return NULL;
  size_t length = strcspn(start + 1, *start == '"' ? "\"\r\n" : "'\r\n");
  if (start[1 + length] != *start) return NULL;
  *at = start + length + 2;
  return string_slice(start + 1, length);
}

// The text after the next `#` that begins a line outside comments, or NULL. Pass the last result, or the
// start of a text with `resume` false.
static const char *next_directive(const char *at, bool resume) {
  for (bool starts_line = !resume; *(at = dialect_skip_comments(at)); at++) {
    if (*at == '#' && starts_line) return at + 1;
    starts_line = *at == '\n' || *at == '\r' || (starts_line && !isgraph((unsigned char)*at));
  }
  return NULL;
}

bool toy_has_directive(const char *text, const char *name, const char *word) {
  for (const char *at = next_directive(text, false); at; at = next_directive(at, true))
    if (take(&at, name) && (!word || take(&at, word))) return true;
  return false;
}

static bool set_option(ToyDirectives *found, int channel, const char *name, const char *value, Error *error) {
  static const char *const options[] = {"MinFilter", "MagFilter", "WrapMode", "Type", NULL};
  static const char *const values[][7] = {{"Nearest", "Linear", "NearestMipMapNearest", "NearestMipMapLinear",
                                           "LinearMipMapNearest", "LinearMipMapLinear"},
                                          {"Nearest", "Linear"},
                                          {"Clamp", "Repeat", "Mirror"},
                                          {"Texture2D", "CubeMap"}};
  int option = words_find(options, name);
  if (option < 0) return words_reject(options, name, "channel setting", error);
  int choice = words_find(values[option], value);
  if (choice < 0) return words_reject(values[option], value, name, error);
  SampleFilter filter = choice == 0 ? SAMPLE_NEAREST : choice == 1 ? SAMPLE_LINEAR : SAMPLE_MIPMAP;
  if (option == 0) found->channels[channel].minify = filter;
  if (option == 1) found->channels[channel].magnify = filter;
  if (option == 2) {
    found->channels[channel].has_wrap = true;
    found->channels[channel].wrap = (Wrap)choice;
  }
  if (option == 3) found->channels[channel].is_cube = choice == 1;
  return true;
}

static bool read_channel(Reader *reader, int index, const char *at, const char *file, int line) {
  __typeof__(*reader->found->channels) *channel = reader->found->channels + index;
  char *option = take(&at, "::") ? take_name(&at) : NULL, *value = take_quoted(&at);
  bool done = value != NULL;
  if (!value) {
    error_set(reader->toy->error, "expected a value in quotes, as in #iChannel%d \"file://a.png\"", index);
    shader_text_blame(at, strcspn(at, "\r\n"), reader->toy->error);
  } else if (option) {
    done = set_option(reader->found, index, option, value, reader->toy->error);
  } else {
    free(channel->source);
    free(channel->file);
    channel->source = string_copy(value);
    channel->file = string_copy(file);
    channel->line = line;
  }
  free(option);
  free(value);
  return done;
}

static bool take_number(const char **at, double *number) {
  const char *start = shader_text_skip_blanks(*at);
  char *end = NULL;
  *number = strtod(start, &end);
  *at = end + (*end == 'f');
  return end > start && !isspace((unsigned char)*start) && isfinite(*number);
}

// A number, or a constructor of numbers. One number fills every component.
static bool take_value(const char **at, double values[4], int count) {
  bool constructed = isalpha((unsigned char)*shader_text_skip_blanks(*at));
  if (constructed) free(take_name(at));
  if (constructed && !take(at, "(")) return false;
  int given = 0;
  do {
    if (given == count || !take_number(at, values + given++)) return false;
  } while (constructed && take(at, ","));
  for (int i = 1; given == 1 && i < count; i++) values[i] = values[0];
  return (given == 1 || given == count) && (!constructed || take(at, ")"));
}

static bool take_settings(const char *at, EffectParameter *parameter) {
  int count = parameter->count;
  bool has_default = take(&at, "=");
  parameter->lacks_default = !has_default;
  if (has_default && !take_value(&at, parameter->defaults, count)) return false;
  if (take(&at, "in")) {
    if (!take(&at, "{") || !take_value(&at, parameter->minimum, count) || !take(&at, ",") ||
        !take_value(&at, parameter->maximum, count) || !take(&at, "}"))
      return false;
    if (!has_default) memcpy(parameter->defaults, parameter->minimum, sizeof parameter->defaults);
    if (!parameter->control) parameter->control = CONTROL_SLIDER;
  }
  double step[4] = {0};
  if (take(&at, "step") && !take_value(&at, step, count)) return false;
  parameter->step = fmax(step[0], 0);
  take(&at, ";");
  knobs_find((Span){at, at + strcspn(at, "\r\n")}, parameter->knobs);
  return take(&at, "//") || take(&at, "/*") || strchr("\r\n", *shader_text_skip_blanks(at));
}

static void add_parameter(EffectSpec *spec, EffectParameter parameter, const char *name) {
  ARRAY_EACH (known, spec->parameters)
    if (strcmp(known->name, name) == 0) return;
  parameter.name = string_copy(name);
  parameter.file = string_copy(parameter.file);
  ARRAY_PUSH(spec->parameters, parameter);
}

static bool declare_uniform(Reader *reader, const char *type, const char *name, const char *at,
                            const char *file, int line) {
  static const char *const types[] = {"float", "vec2",  "vec3",  "vec4",   "int",
                                      "ivec2", "ivec3", "ivec4", "color3", NULL};
  Error *error = reader->toy->error;
  int kind = words_find(types, type);
  if (kind < 0) return words_reject(types, type, "#iUniform type", error);
  bool is_color = strcmp(type, "color3") == 0;
  EffectParameter parameter = {.count = is_color ? 3 : kind % 4 + 1};
  if (is_color) parameter = (EffectParameter){.count = 3, .maximum = {1, 1, 1}, .control = CONTROL_COLOR};
  parameter.is_whole = *type == 'i';
  parameter.file = (char *)file;
  parameter.line = line;
  parameter.syntax = SYNTAX_INITIALISER;
  if (!*name || isdigit((unsigned char)*name) || !take_settings(at, &parameter)) {
    error_set(error, "expected #iUniform %s NAME = VALUE in { LOW, HIGH }", type);
    return shader_text_blame(at, strcspn(at, "\r\n"), error);
  }
  if (++reader->uniforms > TOY_MAX_UNIFORMS)
    return error_set(error, "too many #iUniform lines: the limit is %d", TOY_MAX_UNIFORMS);
  text_addf(&reader->found->declarations, "uniform %s %s;\n", is_color ? "vec3" : type, name);
  add_parameter(reader->toy->spec, parameter, name);
  return true;
}

static bool read_uniform(Reader *reader, const char *at, const char *file, int line) {
  char *type = take_name(&at), *name = take_name(&at);
  bool done = declare_uniform(reader, type, name, at, file, line);
  free(type);
  free(name);
  return done;
}

static bool read_directive(Reader *reader, const char *at, const char *file, int line) {
  ToyDirectives *found = reader->found;
  at = shader_text_skip_blanks(at);
  bool is_channel =
      name_length(at) == 9 && string_starts_with(at, "iChannel") && isdigit((unsigned char)at[8]);
  found->has_any |= is_channel;
  if (is_channel) return read_channel(reader, at[8] - '0', at + 9, file, line);
  if (take(&at, "iUniform")) return read_uniform(reader, at, file, line);
  if (take(&at, "iVertex"))
    return error_set(reader->toy->error,
                     "#iVertex is not supported: a Shadertoy pass has no vertex shader of its own");
  found->has_keyboard |= take(&at, "iKeyboard");
  found->is_strict |= take(&at, "StrictCompatibility");
  return true;
}

static bool is_first_visit(Reader *reader, const char *path) {
  char *real = reader->files.count < MAX_FILES ? path_resolve(path) : NULL;
  bool is_new = real != NULL;
  ARRAY_EACH (file, reader->files) is_new = is_new && strcmp(*file, real) != 0;
  if (is_new)
    ARRAY_PUSH(reader->files, real);
  else
    free(real);
  return is_new;
}

static bool read_code(Reader *reader, ToyCode code);

// An include that cannot be read is left for the rewriter to report.
static bool read_include(Reader *reader, const char *at, const char *file) {
  char *name = take_quoted(&at), *folder = path_folder(file), *path = path_join(folder, name ? name : "");
  Blob blob = {0};
  Error unused;
  bool done = !name || !is_first_visit(reader, path) || !file_read(path, GLSL_MAX_BYTES, &blob, &unused) ||
              read_code(reader, (ToyCode){path, string_skip_bom(blob.bytes), 1});
  free(blob.bytes);
  free(path);
  free(folder);
  free(name);
  return done;
}

static bool read_code(Reader *reader, ToyCode code) {
  Error *error = reader->toy->error;
  int line = code.first_line;
  const char *counted = code.text;
  for (const char *at = next_directive(code.text, false); at; at = next_directive(at, true)) {
    line += string_count_line_ends(counted, at - counted);
    counted = at;
    if (take(&at, "include")) {
      if (!read_include(reader, at, code.file)) return false;
    } else if (!read_directive(reader, at, code.file, line)) {
      return error_at(error, code.file, line, "%s", error->message);
    }
  }
  return true;
}

bool toy_read_directives(Toy *toy, ToyCode code, ToyDirectives *directives) {
  Reader reader = {.toy = toy, .found = directives};
  is_first_visit(&reader, code.file);
  bool done = read_code(&reader, code);
  ARRAY_EACH (file, reader.files) free(*file);
  ARRAY_FREE(reader.files);
  return done;
}

void toy_free_directives(ToyDirectives *directives) {
  for (int i = 0; i < TOY_CHANNELS; i++) {
    free(directives->channels[i].source);
    free(directives->channels[i].file);
  }
  free(directives->declarations.chars);
}
