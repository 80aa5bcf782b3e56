// Finds the `param` calls in a Lua file, and their defaults.
#include "tuning/literal.h"

#include "base/text.h"
#include "formats/lua/lexer.h"

// Another name for the library or, with a control, for one of its functions.
typedef struct {
  Span name;
  ControlKind control;
} Alias;

typedef ARRAY(Alias) Aliases;

enum { MAX_ALIASES = 64, MAX_LIST_TOKENS = 8192 };

static bool add_atom(Literal *literal, Span atom, Lexeme *token) {
  if (literal->count == LITERAL_MAX_ATOMS) return false;
  literal->atoms[literal->count++] = atom;
  literal->whole.end = token->span.end;
  *token = lexer_next(*token);
  return true;
}

static bool take_number(Lexeme *token, Literal *literal) {
  const char *start = token->span.start;
  lexer_take(token, "-");
  return token->kind == LEXEME_NUMBER && add_atom(literal, (Span){start, token->span.end}, token);
}

// The channels of { r = 1, g = 0, b = 0 } may come in any order.
static bool take_channels(Lexeme *token, Literal *literal, const char *closer) {
  Span named[4] = {{0}};
  int first = literal->count;
  do {
    const char *channel = token->kind == LEXEME_NAME ? strchr("rgba", *token->span.start) : NULL;
    if (lexer_is(*token, closer)) break;
    if (channel && (token->span.end != token->span.start + 1 || !lexer_is(lexer_next(*token), "=")))
      return false;
    if (channel) *token = lexer_next(lexer_next(*token));
    if (!take_number(token, literal)) return false;
    if (channel)
      named[*channel == 'r'   ? 0
            : *channel == 'g' ? 1
            : *channel == 'b' ? 2
                              : 3] = literal->atoms[literal->count - 1];
  } while (lexer_take(token, ",") || lexer_take(token, ";"));
  for (int i = 0; i < 4 && named[i].start && first + i < literal->count; i++)
    literal->atoms[first + i] = named[i];
  literal->whole.end = token->span.end;
  return literal->count > first && lexer_take(token, closer);
}

static bool take_color_part(Lexeme *token, Literal *literal) {
  if (token->kind == LEXEME_STRING) {
    Span hex = lexer_inside_quotes(*token);
    return *hex.start == '#' && hex.end - hex.start > 3 && add_atom(literal, hex, token);
  }
  if (lexer_take(token, "vec3") || lexer_take(token, "vec4"))
    return lexer_take(token, "(") && take_channels(token, literal, ")");
  return lexer_take(token, "{") ? take_channels(token, literal, "}") : take_number(token, literal);
}

static int nesting_of(Lexeme token) {
  return token.kind == LEXEME_SIGN
             ? (strchr("({[", *token.span.start) != NULL) - (strchr(")}]", *token.span.start) != NULL)
             : 0;
}

// A choice's default follows its list, which may be any expression.
static bool take_choice(Lexeme *token, Literal *literal) {
  const char *end = token->span.start;
  for (int depth = 0, count = 0; depth > 0 || !(lexer_is(*token, ",") || lexer_is(*token, ")"));
       *token = lexer_next(*token)) {
    if (token->kind == LEXEME_END || ++count > MAX_LIST_TOKENS) return false;
    depth += nesting_of(*token);
    end = token->span.end;
  }
  *literal = (Literal){.whole = {end, end}, .before = ", ", .after = ""};
  if (!lexer_take(token, ",")) return true;
  literal->whole.start = token->span.start;
  return token->kind == LEXEME_STRING ? add_atom(literal, token->span, token) : take_number(token, literal);
}

static bool read_default(Lexeme token, ControlKind control, Literal *literal) {
  literal->whole.start = token.span.start;
  if (control == CONTROL_SLIDER) return take_number(&token, literal) && lexer_is(token, ",");
  if (control == CONTROL_MENU) return take_choice(&token, literal) && lexer_is(token, ")");
  if (control == CONTROL_TOGGLE)
    return (lexer_is(token, "true") || lexer_is(token, "false")) && add_atom(literal, token.span, &token) &&
           lexer_is(token, ")");
  do {
    if (!take_color_part(&token, literal)) return false;
  } while (lexer_take(&token, ","));
  return lexer_is(token, ")");
}

// Steps over `param`, `param.slider` or another name for either, and says which it was.
static const Alias *take_reference(Lexeme *token, const Aliases *aliases, ControlKind *control) {
  const Alias *found = NULL;
  ARRAY_EACH (alias, *aliases)
    if (span_equals(token->span, alias->name)) found = alias;
  if (!found) return NULL;
  *control = found->control;
  *token = lexer_next(*token);
  if (found->control || !lexer_take(token, ".")) return found;
  for (ControlKind each = CONTROL_SLIDER; !*control && each <= CONTROL_MENU; each++)
    if (lexer_take(token, CONTROL_NAMES[each])) *control = each;
  return *control ? found : NULL;
}

// Reads `local knob, tint = param.slider, param.color`, from its first name.
static void read_aliases(Lexeme name, Aliases *aliases) {
  Lexeme value = lexer_next(name);
  while (lexer_take(&value, ",") && value.kind == LEXEME_NAME) value = lexer_next(value);
  if (!lexer_take(&value, "=")) return;
  for (; name.kind == LEXEME_NAME && aliases->count < MAX_ALIASES; name = lexer_next(name)) {
    ControlKind control = CONTROL_NONE;
    if (!take_reference(&value, aliases, &control) || lexer_is(value, "(")) return;
    ARRAY_PUSH(*aliases, (Alias){name.span, control});
    name = lexer_next(name);
    if (!lexer_is(name, ",") || !lexer_take(&value, ",")) return;
  }
}

// Whether nothing would be lost if the table were written afresh.
static bool is_plain_table(Span table) {
  if (memmem(table.start, (size_t)(table.end - table.start), "--", 2)) return false;
  for (Lexeme token = lexer_first(table.start); token.span.start < table.end; token = lexer_next(token))
    if (token.kind != LEXEME_NUMBER && !lexer_is(token, "midi") && !lexer_is(token, "channel") &&
        !strchr("{}=,;", *token.span.start))
      return false;
  return true;
}

// Starts at the comma after the name.
static void find_options(Lexeme token, LuaCall *call) {
  const char *end = token.span.start, *last = end; // where the last argument's comma may come
  bool is_table = false;
  int arguments = 1;
  for (int depth = 0, count = 0; depth > 0 || !lexer_is(token, ")");
       end = token.span.end, token = lexer_next(token)) {
    if (token.kind == LEXEME_END || ++count > MAX_LIST_TOKENS) return;
    if (depth == 0 && lexer_is(token, ",")) {
      arguments++;
      last = end;
      is_table = lexer_is(lexer_next(token), "{");
    }
    depth += nesting_of(token);
  }
  is_table &= arguments > 4;
  call->arguments = arguments - is_table;
  if (!is_table || is_plain_table((Span){last, end})) call->options = (Span){is_table ? last : end, end};
}

bool literal_bind_in_lua(const LuaCall *call, const EffectParameter *parameter, Knob knob,
                         Replacements *replacements, Error *error) {
  if (!call->options.start || call->arguments != 4 + (parameter->step > 0) ||
      (parameter->knobs[0].is_bound && call->options.start == call->options.end))
    return error_set(error, "its knob has no place, since its last arguments are not plain literals");
  Text text = {0};
  text_add(&text, "");
  if (knob.is_bound) text_addf(&text, ", { midi = %d", knob.control);
  if (knob.channel) text_addf(&text, ", channel = %d", knob.channel);
  if (knob.is_bound) text_add(&text, " }");
  ARRAY_PUSH(*replacements, (Replacement){call->options, text.chars});
  return true;
}

static bool read_call(Lexeme token, const Aliases *aliases, LuaCall *call) {
  if (!take_reference(&token, aliases, &call->control) || !call->control || !lexer_take(&token, "(") ||
      token.kind != LEXEME_STRING || !lexer_is(lexer_next(token), ","))
    return false;
  call->name = lexer_read_string(token);
  if (call->control == CONTROL_SLIDER) find_options(lexer_next(token), call);
  call->has_literal = read_default(lexer_next(lexer_next(token)), call->control, &call->literal);
  return true;
}

LuaCalls literal_list_lua_calls(const char *text) {
  static const char LIBRARY[] = "param";
  LuaCalls calls = {0};
  Aliases aliases = {0};
  ARRAY_PUSH(aliases, (Alias){{LIBRARY, LIBRARY + sizeof LIBRARY - 1}, CONTROL_NONE});
  const char *counted = lexer_skip_preamble(text);
  int line = 1;
  Lexeme token = lexer_first(counted), last = {0};
  for (; token.kind != LEXEME_END; last = token, token = lexer_next(token)) {
    LuaCall call = {0};
    if (token.kind != LEXEME_NAME || lexer_is(last, ".") || lexer_is(last, ":")) continue;
    if (lexer_is(last, "local")) read_aliases(token, &aliases);
    if (!read_call(token, &aliases, &call)) continue;
    call.line = line += string_count_line_ends(counted, (size_t)(token.span.start - counted));
    counted = token.span.start;
    ARRAY_PUSH(calls, call);
  }
  ARRAY_FREE(aliases);
  return calls;
}

void literal_free_lua_calls(LuaCalls *calls) {
  ARRAY_EACH (call, *calls) free(call->name);
  ARRAY_FREE(*calls);
}

bool literal_call_declares(const LuaCall *call, const EffectParameter *parameter) {
  return call->control == parameter->control && strcmp(call->name, parameter->name) == 0;
}
