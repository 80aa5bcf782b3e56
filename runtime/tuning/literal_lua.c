// Finds the `param` calls in a Lua file, and their defaults.
#include "tuning/literal.h"

#include "base/text.h"

#include <ctype.h>

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SIGN } TokenKind;

typedef struct {
  TokenKind kind;
  Span span;
} Token;

// Another name for the library or, with a control, for one of its functions.
typedef struct {
  Span name;
  ControlKind control;
} Alias;

typedef ARRAY(Alias) Aliases;

enum { MAX_ALIASES = 64, MAX_LIST_TOKENS = 8192 };

// Past the [[ ]] or [==[ ]==] that starts here; NULL if none does.
static const char *skip_long_brackets(const char *at) {
  size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
  if (*at != '[' || at[level + 1] != '[') return NULL;
  for (at += level + 2; *at; at++)
    if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']') return at + level + 2;
  return at;
}

static const char *skip_blanks(const char *at) {
  for (;;) {
    while (isspace((unsigned char)*at)) at++;
    if (at[0] != '-' || at[1] != '-') return at;
    const char *end = skip_long_brackets(at + 2);
    at = end ? end : at + strcspn(at, "\r\n");
  }
}

static const char *skip_number(const char *at) {
  const char *exponents = at[0] == '0' && tolower((unsigned char)at[1]) == 'x' ? "pP" : "eE";
  while (character_is_in_word(*at) || *at == '.' || ((*at == '+' || *at == '-') && strchr(exponents, at[-1])))
    at++;
  return at;
}

static Token token_at(const char *text) {
  const char *start = skip_blanks(text), *at = skip_long_brackets(start);
  if (at) return (Token){TOKEN_STRING, {start, at}};
  if (!*start) return (Token){TOKEN_END, {start, start}};
  at = start + 1;
  if (isdigit((unsigned char)*start) || (*start == '.' && isdigit((unsigned char)*at)))
    return (Token){TOKEN_NUMBER, {start, skip_number(start)}};
  if (*start == '"' || *start == '\'') {
    while (*at && *at != *start) at += 1 + (*at == '\\' && at[1]);
    return (Token){TOKEN_STRING, {start, at + (*at != '\0')}};
  }
  bool is_name = character_is_in_word(*start), repeats = *start == '.' || *start == '=';
  while (is_name ? character_is_in_word(*at) : repeats && *at == *start) at++;
  return (Token){is_name ? TOKEN_NAME : TOKEN_SIGN, {start, at}};
}

static Token after(Token token) { return token_at(token.span.end); }

static bool spells(Span span, const char *text, size_t length) {
  return (size_t)(span.end - span.start) == length && memcmp(span.start, text, length) == 0;
}

static bool is(Token token, const char *text) { return spells(token.span, text, strlen(text)); }

static bool take(Token *token, const char *text) {
  if (!is(*token, text)) return false;
  *token = after(*token);
  return true;
}

static Span inside_quotes(Token string) {
  size_t mark = *string.span.start == '[' ? 2 + strspn(string.span.start + 1, "=") : 1;
  bool is_closed = (size_t)(string.span.end - string.span.start) >= 2 * mark;
  return (Span){string.span.start + mark, is_closed ? string.span.end - mark : string.span.end};
}

// Only quotes and backslashes are unescaped. A name with any other escape matches no parameter.
static char *read_name(Token string) {
  Span inside = inside_quotes(string);
  Text name = {0};
  text_add(&name, "");
  for (const char *at = inside.start; at < inside.end; at++) {
    at += *string.span.start != '[' && *at == '\\' && at + 1 < inside.end && strchr("\\\"'", at[1]);
    text_append(&name, at, 1);
  }
  return name.chars;
}

static bool add_atom(Literal *literal, Span atom, Token *token) {
  if (literal->count == LITERAL_MAX_ATOMS) return false;
  literal->atoms[literal->count++] = atom;
  literal->whole.end = token->span.end;
  *token = after(*token);
  return true;
}

static bool take_number(Token *token, Literal *literal) {
  const char *start = token->span.start;
  take(token, "-");
  return token->kind == TOKEN_NUMBER && add_atom(literal, (Span){start, token->span.end}, token);
}

// The channels of { r = 1, g = 0, b = 0 } may come in any order.
static bool take_channels(Token *token, Literal *literal, const char *closer) {
  Span named[4] = {{0}};
  int first = literal->count;
  do {
    const char *channel = token->kind == TOKEN_NAME ? strchr("rgba", *token->span.start) : NULL;
    if (is(*token, closer)) break;
    if (channel && (token->span.end != token->span.start + 1 || !is(after(*token), "="))) return false;
    if (channel) *token = after(after(*token));
    if (!take_number(token, literal)) return false;
    if (channel)
      named[*channel == 'r'   ? 0
            : *channel == 'g' ? 1
            : *channel == 'b' ? 2
                              : 3] = literal->atoms[literal->count - 1];
  } while (take(token, ",") || take(token, ";"));
  for (int i = 0; i < 4 && named[i].start && first + i < literal->count; i++)
    literal->atoms[first + i] = named[i];
  literal->whole.end = token->span.end;
  return literal->count > first && take(token, closer);
}

static bool take_color_part(Token *token, Literal *literal) {
  if (token->kind == TOKEN_STRING) {
    Span hex = inside_quotes(*token);
    return *hex.start == '#' && hex.end - hex.start > 3 && add_atom(literal, hex, token);
  }
  if (take(token, "vec3") || take(token, "vec4"))
    return take(token, "(") && take_channels(token, literal, ")");
  return take(token, "{") ? take_channels(token, literal, "}") : take_number(token, literal);
}

// A choice's default follows its list, which may be any expression.
static bool take_choice(Token *token, Literal *literal) {
  const char *end = token->span.start;
  for (int depth = 0, count = 0; depth > 0 || !(is(*token, ",") || is(*token, ")")); *token = after(*token)) {
    if (token->kind == TOKEN_END || ++count > MAX_LIST_TOKENS) return false;
    if (token->kind == TOKEN_SIGN)
      depth += (strchr("({[", *token->span.start) != NULL) - (strchr(")}]", *token->span.start) != NULL);
    end = token->span.end;
  }
  *literal = (Literal){.whole = {end, end}, .before = ", ", .after = ""};
  if (!take(token, ",")) return true;
  literal->whole.start = token->span.start;
  return token->kind == TOKEN_STRING ? add_atom(literal, token->span, token) : take_number(token, literal);
}

static bool read_default(Token token, ControlKind control, Literal *literal) {
  literal->whole.start = token.span.start;
  if (control == CONTROL_SLIDER) return take_number(&token, literal) && is(token, ",");
  if (control == CONTROL_MENU) return take_choice(&token, literal) && is(token, ")");
  if (control == CONTROL_TOGGLE)
    return (is(token, "true") || is(token, "false")) && add_atom(literal, token.span, &token) &&
           is(token, ")");
  do {
    if (!take_color_part(&token, literal)) return false;
  } while (take(&token, ","));
  return is(token, ")");
}

// Steps over `param`, `param.slider` or another name for either, and says which it was.
static const Alias *take_reference(Token *token, const Aliases *aliases, ControlKind *control) {
  const Alias *found = NULL;
  ARRAY_EACH (alias, *aliases)
    if (spells(token->span, alias->name.start, (size_t)(alias->name.end - alias->name.start))) found = alias;
  if (!found) return NULL;
  *control = found->control;
  *token = after(*token);
  if (found->control || !take(token, ".")) return found;
  for (ControlKind each = CONTROL_SLIDER; !*control && each <= CONTROL_MENU; each++)
    if (take(token, CONTROL_NAMES[each])) *control = each;
  return *control ? found : NULL;
}

// Reads `local knob, tint = param.slider, param.color`, from its first name.
static void read_aliases(Token name, Aliases *aliases) {
  Token value = after(name);
  while (take(&value, ",") && value.kind == TOKEN_NAME) value = after(value);
  if (!take(&value, "=")) return;
  for (; name.kind == TOKEN_NAME && aliases->count < MAX_ALIASES; name = after(name)) {
    ControlKind control = CONTROL_NONE;
    if (!take_reference(&value, aliases, &control) || is(value, "(")) return;
    ARRAY_PUSH(*aliases, (Alias){name.span, control});
    name = after(name);
    if (!is(name, ",") || !take(&value, ",")) return;
  }
}

static bool read_call(Token token, const Aliases *aliases, LuaCall *call) {
  if (!take_reference(&token, aliases, &call->control) || !call->control || !take(&token, "(") ||
      token.kind != TOKEN_STRING || !is(after(token), ","))
    return false;
  call->name = read_name(token);
  call->has_literal = read_default(after(after(token)), call->control, &call->literal);
  return true;
}

LuaCalls literal_list_lua_calls(const char *text) {
  static const char LIBRARY[] = "param";
  LuaCalls calls = {0};
  Aliases aliases = {0};
  ARRAY_PUSH(aliases, (Alias){{LIBRARY, LIBRARY + sizeof LIBRARY - 1}, CONTROL_NONE});
  const char *counted = string_skip_bom(text);
  int line = 1;
  Token token = token_at(counted + (*counted == '#' ? strcspn(counted, "\r\n") : 0)), last = {0};
  for (; token.kind != TOKEN_END; last = token, token = after(token)) {
    LuaCall call = {0};
    if (token.kind != TOKEN_NAME || is(last, ".") || is(last, ":")) continue;
    if (is(last, "local")) read_aliases(token, &aliases);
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
