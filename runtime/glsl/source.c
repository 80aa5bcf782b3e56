// Reads a stage's text and the files that it includes.
#include "glsl/private.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/words.h"
#include "glsl/shader_text.h"
#include "os/filesystem.h"

#include <inttypes.h>

static const char VERSIONS[] = "100 110 120 130 140 150 300 310 320 330 400 410 420 430 440 450 460";

typedef struct {
  GlslSource *source;
  Watch *watch;
  Error *error;
} Reader;

static bool read_text(Reader *reader, const char *text, Place start);

static const char *file_of(Place place) { return place.file ? place.file : ""; }

static bool read_generated(Reader *reader, char *text, Place place) {
  bool done = read_text(reader, text, place);
  free(text);
  return done;
}

// `cause` is an error at once where the line is sure to be compiled; elsewhere the driver decides.
static bool refuse_if_reached(Reader *reader, Place place, char *cause) {
  GlslSource *source = reader->source;
  bool deferred = glsl_current_branch(source) != 0;
  if (deferred) {
    Token token = {.place = place, .spaced = true, .in_directive = true};
    Token line[3] = {token, token, token};
    for (char *at = cause; *at; at++)
      if ((unsigned char)*at >= 0x7F || *at < ' ' || strchr("\\*'\"", *at)) *at = *at == '\'' ? ' ' : '?';
    line[0].word = glsl_word(source, "#");
    line[0].starts_line = true;
    line[1].word = glsl_word(source, "error");
    line[2].word = glsl_word(source, cause);
    glsl_keep_tokens(source, line, 3);
  } else {
    error_at(reader->error, file_of(place), place.line, "%s", cause);
  }
  free(cause);
  return deferred;
}

static const Word *guard_for(GlslSource *source, const char *path) {
  char *real = path_resolve(path);
  char *name = string_format(GLSL_RESERVED_PREFIX "included_%" PRIx64, hash_string(0, real ? real : path));
  free(real);
  return glsl_word(source, glsl_own(source, name));
}

static bool read_file_text(Reader *reader, const char *text, Place start, const Word *guard) {
  GlslSource *source = reader->source;
  size_t outside = source->conditionals.count;
  ARRAY_PUSH(source->open_files, (OpenFile){.guard = guard, .conditionals = outside});
  bool done = read_text(reader, text, start);
  bool is_new = done && start.file;
  ARRAY_EACH (earlier, source->texts) is_new &= earlier->file != start.file;
  if (is_new)
    ARRAY_PUSH(source->texts, (GlslText){start.file, start.line, string_copy(string_skip_bom(text))});
  source->open_files.count--;
  if (!done || source->conditionals.count == outside) return done;
  Place opened = ARRAY_LAST(source->conditionals).place;
  return error_at(reader->error, file_of(opened), opened.line, "this #if has no #endif");
}

static bool read_blob(Reader *reader, const Blob *blob, const char *path, const Word *guard) {
  if (!shader_text_check(blob, path, reader->error)) return false;
  return read_file_text(reader, blob->size ? blob->bytes : "",
                        (Place){glsl_word(reader->source, path)->text, 1}, guard);
}

// The index of the open file with this guard, or the count of open files.
static size_t find_open_file(const GlslSource *source, const Word *guard) {
  size_t index = 0;
  while (index < source->open_files.count && source->open_files.items[index].guard != guard) index++;
  return index;
}

static bool cycle_is_guarded(const GlslSource *source, size_t first) {
  for (size_t i = first; i < source->open_files.count; i++)
    if (source->open_files.items[i].once) return true;
  size_t ours = source->open_files.count - 1 - first; // include_once opens one for each file
  return source->conditionals.count > source->open_files.items[first].conditionals + ours;
}

// The guard is a real macro, since an earlier #include may lie in a branch that the driver leaves out.
static bool include_once(Reader *reader, const Blob *blob, const char *path, const Word *guard, Place place) {
  GlslSource *source = reader->source;
  size_t open = find_open_file(source, guard);
  if (open < source->open_files.count)
    return cycle_is_guarded(source, open) ||
           refuse_if_reached(reader, place, string_format("'%s' ends up including itself", path));
  if (glsl_is_defined(source, guard) == TRUTH_YES) return true;
  if (source->open_files.count > GLSL_MAX_INCLUDE_DEPTH)
    return error_at(reader->error, file_of(place), place.line, "includes nest too deeply: the limit is %d",
                    GLSL_MAX_INCLUDE_DEPTH);
  if (source->bytes_read + blob->size > GLSL_MAX_BYTES)
    return error_at(reader->error, file_of(place), place.line,
                    "with '%s' the shader is too large: the limit is %d MiB", path, GLSL_MAX_BYTES >> 20);
  return read_generated(reader, string_format("#ifndef %s", guard->text), (Place){0}) &&
         read_blob(reader, blob, path, guard) &&
         read_generated(reader, string_format("#endif\n#define %s", guard->text), (Place){0});
}

// Sets `found` if the folder has the file. Either way its path is watched.
static bool include_from(Reader *reader, const char *folder, const char *name, Place place, bool *found) {
  char *path = path_join(folder, name);
  Blob blob = {0}; // stays empty for a file already seen, which include_once does not read
  Error failure;
  bool done = true;
  GlslSource *source = reader->source;
  const Word *guard = guard_for(source, path);
  bool seen =
      glsl_is_defined(source, guard) == TRUTH_YES || find_open_file(source, guard) < source->open_files.count;
  if (seen || watch_read(reader->watch, path, GLSL_MAX_BYTES, &blob, &failure)) {
    *found = true;
    done = include_once(reader, &blob, path, guard, place);
    free(blob.bytes);
  } else if (path_is_file(path)) {
    *found = true;
    done = refuse_if_reached(reader, place, string_format("cannot include '%s': %s", path, failure.message));
  }
  free(path);
  return done;
}

// The library's files may name their neighbours without the folder.
static const EmbeddedFile *find_in_library(const char *folder, const char *name) {
  char *path = string_format("shaders/include/%s%s", string_starts_with(name, "luster/") ? "" : folder, name);
  bool in_library = string_starts_with(path, "shaders/include/luster/");
  const EmbeddedFile *file = in_library ? embedded_find(path) : NULL;
  free(path);
  return file;
}

static char *describe_missing(const char *name) {
  static const char LIBRARY[] = "shaders/include/luster/";
  ARRAY(const char *) names = {0};
  for (const EmbeddedFile *file = embedded_files; file->name; file++)
    if (string_starts_with(file->name, LIBRARY)) ARRAY_PUSH(names, path_name(file->name));
  ARRAY_PUSH(names, NULL);
  bool may_mean_library = string_starts_with(name, "luster/") || words_find(names.items, name) >= 0;
  const char *nearest = may_mean_library ? words_nearest(names.items, path_name(name)) : NULL;
  ARRAY_FREE(names);
  return nearest ? string_format("cannot find '%s' to include (did you mean 'luster/%s'?)", name, nearest)
                 : string_format("cannot find '%s' to include", name);
}

static bool include_named(Reader *reader, const char *name, Place place) {
  GlslSource *source = reader->source;
  if (++source->includes_read > GLSL_MAX_INCLUDES)
    return error_at(reader->error, file_of(place), place.line, "too many includes: the limit is %d",
                    GLSL_MAX_INCLUDES);
  const char *folder = glsl_own(source, path_folder(file_of(place)));
  const char *const *folders = source->options ? source->options->include_folders : NULL;
  bool found = false, done = true;
  if (place.file) done = include_from(reader, folder, name, place, &found);
  for (; !found && folders && *folders; folders++) done = include_from(reader, *folders, name, place, &found);
  if (found) return done;
  const EmbeddedFile *file = find_in_library(folder, name);
  if (!file) return refuse_if_reached(reader, place, describe_missing(name));
  Blob blob = {(char *)file->bytes, file->size};
  return include_once(reader, &blob, file->name + strlen("shaders/include/"), guard_for(source, file->name),
                      place);
}

// Takes the tokens after `include`.
static bool read_include(Reader *reader, const Token *tokens, size_t count, Place place) {
  Text name = {0};
  for (size_t i = 0; i < count; i++)
    text_addf(&name, "%s%s", i && tokens[i].spaced ? " " : "", tokens[i].word->text);
  char *end = name.length > 2 && strchr("\"<", name.chars[0])
                  ? strchr(name.chars + 1, name.chars[0] == '<' ? '>' : '"')
                  : NULL;
  if (end) *end = '\0';
  for (char *at = name.chars; end && at < end; at++)
    if (*at == '\\') *at = '/';
  Error fault;
  error_set(&fault, "#include needs a file name in quotes");
  if (!end) shader_text_blame(name.chars, name.length, &fault);
  bool done = end ? include_named(reader, name.chars + 1, place)
                  : refuse_if_reached(reader, place, string_copy(fault.message));
  free(name.chars);
  return done;
}

// The shader keeps seeing the version that it asked for, whichever the driver is given.
static bool read_version(Reader *reader, const Token *line, size_t count) {
  if (count < 3 || !glsl_listed(VERSIONS, line[2].word->text))
    return refuse_if_reached(reader, line->place, string_format("#version must be one of %s", VERSIONS));
  if (reader->source->version.number) return true;
  const char *number = line[2].word->text;
  bool es = glsl_listed("100 300 310 320", number);
  reader->source->version = (GlslVersion){(int)strtol(number, NULL, 10), es};
  return read_generated(
      reader,
      string_format("#undef __VERSION__\n#define __VERSION__ %s\n%s", number, es ? "" : "#undef GL_ES"),
      (Place){0});
}

static bool read_extension(Reader *reader, const Token *line, size_t count) {
  if (count < 5 || !token_is_identifier(line + 2) || !token_is(line + 3, ":"))
    return refuse_if_reached(reader, line->place, string_copy("expected #extension NAME : enable"));
  if (token_is(line + 2, "all") || token_is(line + 4, "disable")) return true;
  bool required = token_is(line + 4, "require") && !glsl_current_branch(reader->source);
  ARRAY_PUSH(reader->source->extensions, (Extension){line[2].word->text, required, line->place});
  return true;
}

static bool read_directive(Reader *reader, const Token *line, size_t count) {
  GlslSource *source = reader->source;
  const char *name = count > 1 ? line[1].word->text : "";
  if (glsl_listed("if ifdef ifndef elif else endif", name))
    return glsl_read_conditional(source, line, count, reader->error);
  // #line is dropped: errors name the place in the file that the user has open.
  if (count == 1 || glsl_is_skipping(source) || token_is(line + 1, "line")) return true;
  if (source->ignored_directives && glsl_listed(source->ignored_directives, name)) return true;
  bool pragma = count > 2 && token_is(line + 1, "pragma");
  if (token_is(line + 1 + pragma, "include"))
    return read_include(reader, line + 2 + pragma, count - 2 - pragma, line->place);
  if (token_is(line + 1, "version")) return read_version(reader, line, count);
  if (token_is(line + 1, "extension")) return read_extension(reader, line, count);
  if (pragma && token_is(line + 2, "glslify") && count > 4 && !token_is(line + 4, "export"))
    return refuse_if_reached(
        reader, line->place,
        string_copy("#pragma glslify is not supported: run the file through glslify first"));
  if (glsl_listed("define undef", name))
    glsl_read_definition(source, line, count);
  else if (pragma && token_is(line + 2, "once") && source->open_files.count)
    ARRAY_LAST(source->open_files).once = true;
  else if (!pragma || glsl_listed("optimize debug", line[2].word->text))
    glsl_keep_tokens(source, line, count);
  return true;
}

// Drivers take a character outside GLSL's set for the end of the file, and say so.
static bool read_code(Reader *reader, const Token *line, size_t count) {
  if (glsl_is_skipping(reader->source)) return true;
  for (const Token *token = line; token < line + count; token++) {
    const char *text = token->word->text;
    if ((unsigned char)*text > 0x7F)
      return refuse_if_reached(reader, token->place, shader_text_describe(text));
    if (*text == 0x7F || *text < ' ' || strchr("\"'`\\@$#", *text))
      return refuse_if_reached(reader, token->place, string_format("unexpected '%.40s'", text));
  }
  glsl_keep_tokens(reader->source, line, count);
  return true;
}

static bool read_text(Reader *reader, const char *text, Place start) {
  reader->source->bytes_read += strnlen(text, GLSL_MAX_BYTES + 1);
  if (reader->source->bytes_read > GLSL_MAX_BYTES)
    return error_at(reader->error, file_of(start.file ? start : reader->source->origin), start.line,
                    "the shader is too large: the limit is %d MiB", GLSL_MAX_BYTES >> 20);
  Tokens tokens = {0};
  bool done = glsl_tokenize(reader->source, text, start, &tokens, reader->error);
  for (size_t first = 0, end = 1; done && first < tokens.count; first = end++) {
    while (end < tokens.count && !tokens.items[end].starts_line) end++;
    const Token *line = tokens.items + first;
    done =
        line->in_directive ? read_directive(reader, line, end - first) : read_code(reader, line, end - first);
  }
  ARRAY_FREE(tokens);
  return done;
}

static char *predefinitions(const GlslOptions *options) {
  Text text = {0};
  text_add(&text, "#define __VERSION__ 100\n");
  for (const char *at = "GL_ES GL_FRAGMENT_PRECISION_HIGH " GLSL_BROWSER_EXTENSIONS; *at; at += *at == ' ') {
    int length = (int)strcspn(at, " ");
    text_addf(&text, "#define %.*s 1\n", length, at);
    at += length;
  }
  for (const char *const *macro = options ? options->macros : NULL; macro && *macro; macro++) {
    int length = (int)strcspn(*macro, "=");
    text_addf(&text, "#define %.*s %s\n", length, *macro, (*macro)[length] ? *macro + length + 1 : "1");
  }
  return text.chars;
}

GlslSource *glsl_new(const GlslOptions *options) {
  GlslSource *source = memory_new(1, sizeof *source);
  source->options = options;
  glsl_word(source, "");
  ARRAY_PUSH(source->branch_is_open, true);
  return source;
}

void glsl_free(GlslSource *source) {
  if (!source) return;
  for (size_t i = 0; i < source->word_slots; i++) free(source->words[i]);
  free(source->words);
  glsl_free(source->emitted);
  ARRAY_FREE(source->tokens);
  ARRAY_FREE(source->conditionals);
  ARRAY_FREE(source->branch_is_open);
  ARRAY_FREE(source->open_files);
  ARRAY_FREE(source->extensions);
  ARRAY_EACH (text, source->texts) free(text->text);
  ARRAY_FREE(source->texts);
  ARRAY_FREE(source->uniforms);
  ARRAY_FREE(source->emitted_lines);
  free(source);
}

static bool begin_text(Reader *reader, Place start) {
  GlslSource *source = reader->source;
  if (!source->origin.file) source->origin = (Place){start.file, start.line > 1 ? start.line : 0};
  if (source->bytes_read) return true;
  if (!read_generated(reader, predefinitions(source->options), (Place){0})) return false;
  ARRAY_EACH (token, source->tokens) token->word->mentioned = false;
  return true;
}

bool glsl_add_file(GlslSource *source, const char *path, Watch *watch, Error *error) {
  Reader reader = {source, watch, error};
  Blob blob = {0};
  if (!watch_read(watch, path, GLSL_MAX_BYTES, &blob, error)) return false;
  const Word *guard = guard_for(source, path);
  bool done = begin_text(&reader, (Place){glsl_word(source, path)->text, 1}) &&
              read_blob(&reader, &blob, path, guard) &&
              read_generated(&reader, string_format("#define %s", guard->text), (Place){0});
  free(blob.bytes);
  return done;
}

bool glsl_add_text(GlslSource *source, const char *text, const char *file, int first_line, Watch *watch,
                   Error *error) {
  Reader reader = {source, watch, error};
  Place start = {file ? glsl_word(source, file)->text : NULL, first_line};
  return begin_text(&reader, start) &&
         read_file_text(&reader, text, start, file ? guard_for(source, file) : NULL);
}

bool glsl_mentions(const GlslSource *source, const char *identifier) {
  const Word *word = glsl_find_word(source, identifier);
  return word && word->mentioned;
}

bool glsl_declares(GlslSource *source, const char *name) {
  Declarations declarations = glsl_scan(source);
  bool found = false;
  ARRAY_EACH (declaration, declarations)
    found |= declaration->kind != DECLARES_PARAMETER && declaration->name && !declaration->name->depth &&
             token_is(declaration->name, name);
  ARRAY_FREE(declarations);
  return found;
}

void glsl_ignore_directives(GlslSource *source, const char *names) { source->ignored_directives = names; }
