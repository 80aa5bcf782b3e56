#include "export/page/lua_names.h"

#include "assets/shader_build.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "formats/lua/lexer.h"

enum { MARGIN = 4, MAX_NAME_BYTES = 4096 };

// Empty tokens lie at both ends, so a look to either side needs no check.
typedef struct {
  const char *path;
  ARRAY(Lexeme) tokens;
  int *lines;       // of each token
  size_t *partners; // of each bracket
  bool *is_spent;   // a string that is part of a longer name, or of an output's
  Map constants;    // from a variable to the string that it is first given
  Map reassigned;   // holds 0 for a variable that is assigned once, and more for others
} Code;

static bool is(const Code *code, size_t at, const char *text) {
  return lexer_is(code->tokens.items[at], text);
}
static bool is_kind(const Code *code, size_t at, LexemeKind kind) {
  return code->tokens.items[at].kind == kind;
}
static bool is_one_of(const Code *code, size_t at, const char *signs) {
  return is_kind(code, at, LEXEME_SIGN) && !is(code, at, "..") &&
         strchr(signs, *code->tokens.items[at].span.start);
}

static uint64_t key_of(const char *text, size_t length) { return hash_bytes(0, text, length) | 1; }

static uint64_t key_at(const Code *code, size_t at) {
  Span span = code->tokens.items[at].span;
  return key_of(span.start, (size_t)(span.end - span.start));
}

// `bracket` is the innermost one that is open there, or 0.
static bool is_key(const Code *code, size_t at, size_t bracket) {
  return is(code, bracket, "{") && is_one_of(code, at - 1, "{,;") && is(code, at + 1, "=");
}

static Code read_code(const char *path, const char *text) {
  Code code = {.path = path};
  ARRAY(size_t) open = {0};
  for (int i = 0; i < MARGIN; i++) ARRAY_PUSH(code.tokens, lexer_first(""));
  for (Lexeme token = lexer_first(lexer_skip_preamble(text)); token.kind != LEXEME_END;
       token = lexer_next(token))
    ARRAY_PUSH(code.tokens, token);
  for (int i = 0; i < MARGIN; i++) ARRAY_PUSH(code.tokens, lexer_first(""));
  code.partners = memory_new(code.tokens.count, sizeof *code.partners);
  code.is_spent = memory_new(code.tokens.count, sizeof *code.is_spent);
  code.lines = memory_new(code.tokens.count, sizeof *code.lines);
  code.lines[MARGIN - 1] = 1;
  for (size_t at = MARGIN; at < code.tokens.count - MARGIN; at++) {
    const char *start = code.tokens.items[at].span.start;
    code.lines[at] = code.lines[at - 1] + string_count_line_ends(text, (size_t)(start - text));
    text = start;
    code.partners[at] = at;
    if (is_one_of(&code, at, "([{")) ARRAY_PUSH(open, at);
    if (is_one_of(&code, at, ")]}") && open.count) code.partners[open.items[--open.count]] = at;
    if (is(&code, at, "=") && !is_key(&code, at - 1, open.count ? ARRAY_LAST(open) : 0))
      ++*map_slot(&code.reassigned, key_at(&code, at - 1));
    bool is_constant =
        is_kind(&code, at, LEXEME_STRING) && is(&code, at - 1, "=") && !is(&code, at + 1, "..");
    if (is_constant && map_get(&code.constants, key_at(&code, at - 2)) < 0)
      *map_slot(&code.constants, key_at(&code, at - 2)) = (int)at;
  }
  ARRAY_FREE(open);
  return code;
}

// The string that a token is or stands for, or 0.
static size_t string_at(const Code *code, size_t at) {
  if (is_kind(code, at, LEXEME_STRING)) return at;
  int constant = is_kind(code, at, LEXEME_NAME) ? map_get(&code->constants, key_at(code, at)) : -1;
  return constant < 0 ? 0 : (size_t)constant;
}

static bool calls_an_output(const Code *code, size_t name) {
  if (is(code, name, "save") || is(code, name, "output") || is(code, name, "remove")) return true;
  size_t mode = is(code, name, "open") && is(code, name + 1, "(") ? code->partners[name + 1] - 1 : 0;
  return mode && is(code, mode - 1, ",") && is_kind(code, mode, LEXEME_STRING) &&
         strchr("wa", *lexer_inside_quotes(code->tokens.items[mode]).start);
}

static void spend_outputs(Code *code) {
  for (size_t name = MARGIN, end = 0; name < code->tokens.count - MARGIN; name++) {
    if (calls_an_output(code, name) && code->partners[name + 1] > end) end = code->partners[name + 1];
    if (name <= end) code->is_spent[string_at(code, name)] = true;
  }
}

static bool is_format(const Code *code, size_t string) {
  return (is(code, string + 1, ")") && is(code, string + 3, "format")) ||
         (is(code, string - 1, "(") && is(code, string - 2, "format"));
}

static void add_gap(Text *name) {
  if (!name->length || name->chars[name->length - 1] != NAME_GAP) text_append(name, &(char){NAME_GAP}, 1);
}

static void add_string(Text *name, const Code *code, size_t string) {
  char *text = lexer_read_string(code->tokens.items[string]);
  bool has_fields = is_format(code, string);
  for (const char *at = text; *at && name->length < MAX_NAME_BYTES; at += *at != '\0') {
    if (has_fields && *at == '%' && *++at != '%') {
      at += strspn(at, "0123456789.-+ #");
      add_gap(name);
    } else {
      text_append(name, at, 1);
    }
  }
  free(text);
}

// The position after one of the things that `..` joins.
static size_t skip_operand(const Code *code, size_t at) {
  for (bool wants_value = true; !is_kind(code, at, LEXEME_END); at++) {
    bool is_sign = is_one_of(code, at, ".:+-*/%^#");
    if (is_one_of(code, at, "(["))
      at = code->partners[at];
    else if (!is_sign && (!wants_value || is_kind(code, at, LEXEME_SIGN)))
      break;
    wants_value = is_sign;
  }
  return at;
}

// Adds the operand that starts there, and returns the position after it.
static size_t add_operand(Text *name, Code *code, size_t at) {
  size_t end = skip_operand(code, at), string = end == at + 1 ? string_at(code, at) : 0;
  for (size_t inner = at; !string && inner < end && inner < at + 5; inner++)
    if (is_kind(code, inner, LEXEME_STRING) && is_format(code, inner)) string = inner;
  if (string)
    add_string(name, code, string);
  else
    add_gap(name);
  if (string >= at && string < end) code->is_spent[string] = true;
  return end;
}

// Where the operand that holds a string starts.
static size_t start_of_operand(const Code *code, size_t string) {
  if (!is_format(code, string)) return string;
  return is(code, string + 1, ")") && is(code, string + 3, "format") ? string - 1 : string - 4;
}

static NameUse use_by(const Code *code, size_t call) {
  static const char *const READERS[] = {"open", "lines", "dofile", "effect", "require"};
  for (size_t i = 0; i < COUNT_OF(READERS); i++)
    if (is(code, call, READERS[i])) return NAME_LOADED;
  if (string_starts_with(code->tokens.items[call].span.start, "load")) return NAME_LOADED;
  return is(code, call, "text") ? NAME_SHOWN : NAME_KEPT;
}

static void note_name(LuaNames *names, Code *code, size_t string) {
  size_t at = start_of_operand(code, string), call = at - 1 - is(code, at - 1, "(");
  Text name = {0};
  text_add(&name, "");
  if (is(code, at - 1, "..") && string_at(code, at - 2))
    add_string(&name, code, string_at(code, at - 2));
  else if (is(code, at - 1, ".."))
    add_gap(&name);
  do at = add_operand(&name, code, at) + 1;
  while (is(code, at - 1, ".."));
  if (is(code, call, "require") || is(code, call - 1, "require"))
    ARRAY_PUSH(names->modules, string_copy(name.chars));
  NameUse use = use_by(code, call);
  if (!is(code, call, "print") && ++*map_slot(&names->seen, hash_string(use, name.chars) | 1) == 0)
    ARRAY_PUSH(names->names, (LuaName){name.chars, use});
  else
    free(name.chars);
}

// The string that an argument or a field is sure to be, or 0. A guess could refuse a good sketch.
static size_t sure_string(const Code *code, size_t at) {
  bool is_sure = is_kind(code, at, LEXEME_STRING) || map_get(&code->reassigned, key_at(code, at)) == 0;
  return is_sure && is_one_of(code, at + 1, ",;})") ? string_at(code, at) : 0;
}

static size_t find_field(const Code *code, size_t table, const char *key) {
  for (size_t at = table + 1; at < code->partners[table]; at = code->partners[at] + 1)
    if (is(code, at, key) && is_key(code, at, table)) return sure_string(code, at + 2);
  return 0;
}

// `strings` has a token or 0 for each stage.
static void note_shader(LuaNames *names, const Code *code, const size_t strings[GLSL_STAGES],
                        LuaShader shader) {
  for (int i = 0; i < GLSL_STAGES; i++) {
    if (!strings[i]) continue;
    Lexeme string = code->tokens.items[strings[i]];
    int line = code->lines[strings[i]];
    shader.path = code->path;
    shader.stages[i].text = lexer_read_string(string);
    shader.stages[i].line = line;
    shader.stages[i].last_line =
        line + string_count_line_ends(string.span.start, (size_t)(string.span.end - string.span.start));
  }
  if (shader.path) ARRAY_PUSH(names->shaders, shader);
}

static void note_call(LuaNames *names, const Code *code, size_t call) {
  size_t first = call + 1 + is(code, call + 1, "("), strings[GLSL_STAGES] = {0};
  bool loads = is(code, call, "load_shader"), is_rule = is(code, call, "new_particles");
  if (!is(code, first, "{")) {
    if (!loads || !is(code, first + 1, ",")) return;
    strings[GLSL_VERTEX] = sure_string(code, first);
    strings[GLSL_FRAGMENT] = sure_string(code, first + 2);
  } else if (loads || is(code, call, "new_shader")) {
    for (GlslStage stage = GLSL_VERTEX; stage < GLSL_STAGES; stage++)
      strings[stage] = find_field(code, first, SHADER_STAGE_KEYS[stage]);
  } else if (is_rule) {
    strings[GLSL_FRAGMENT] = find_field(code, first, "step");
  } else if (is(code, call, "blend") && !names->logic.path && find_field(code, first, "logic")) {
    names->logic.path = code->path;
    names->logic.line = code->lines[call];
  }
  note_shader(names, code, strings, (LuaShader){.is_rule = is_rule, .is_in_files = loads});
}

// A shader that is put together as the sketch runs cannot be built now, which would find its includes.
static void note_includes(LuaNames *names, const char *string) {
  for (const char *at = string; (at = strstr(at, "#include"));) {
    at += strlen("#include") + strspn(at + strlen("#include"), " \t\"<");
    size_t length = strcspn(at, "\">\n");
    ARRAY_PUSH(names->names, (LuaName){string_slice(at, length), NAME_KEPT});
    at += length;
  }
}

static void note_word(LuaNames *names, const Code *code, size_t at) {
  names->asks_for_features |= is(code, at, "supports") && is(code, at - 1, ".");
  note_call(names, code, at);
  // A key is a string too, as pairs gives it.
  if (is_one_of(code, at - 1, "{,") && is(code, at + 1, "="))
    *map_slot(&names->strings, key_at(code, at)) = 0;
  names->loads_fonts |= is(code, at, "load_font");
  names->loads_videos |= is(code, at, "load_video");
  names->wants_sound |= is(code, at, "sound") || is(code, at, "load_sound");
  bool runs = (is(code, at, "execute") && is(code, at - 2, "os")) ||
              (is(code, at, "popen") && is(code, at - 2, "io"));
  if (runs || (is(code, at, "osc") && is(code, at - 2, "input")))
    log_warning(code->path, code->lines[at], "a web page cannot %s", runs ? "run a command" : "receive OSC");
}

void lua_names_read(LuaNames *names, const char *path, const char *text) {
  Code code = read_code(path, text);
  spend_outputs(&code);
  for (size_t at = MARGIN; at < code.tokens.count - MARGIN; at++) {
    if (is_kind(&code, at, LEXEME_NAME)) note_word(names, &code, at);
    if (!is_kind(&code, at, LEXEME_STRING) || code.is_spent[at]) continue;
    char *string = lexer_read_string(code.tokens.items[at]);
    *map_slot(&names->strings, key_of(string, strlen(string))) = 0;
    note_includes(names, string);
    free(string);
    note_name(names, &code, at);
  }
  ARRAY_FREE(code.tokens);
  free(code.lines);
  free(code.partners);
  free(code.is_spent);
  map_free(&code.constants);
  map_free(&code.reassigned);
}

bool lua_names_has_string(const LuaNames *names, const char *text, size_t length) {
  return map_get(&names->strings, key_of(text, length)) >= 0;
}

void lua_names_free(LuaNames *names) {
  ARRAY_EACH (name, names->names) free(name->text);
  ARRAY_EACH (module, names->modules) free(*module);
  ARRAY_EACH (shader, names->shaders)
    for (int i = 0; i < GLSL_STAGES; i++) free(shader->stages[i].text);
  ARRAY_FREE(names->shaders);
  ARRAY_FREE(names->names);
  ARRAY_FREE(names->modules);
  map_free(&names->strings);
  map_free(&names->seen);
}
