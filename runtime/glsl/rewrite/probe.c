#include "glsl/rewrite/probe.h"

#include "glsl/rewrite/instrument.h"

#define QUERY GLSL_QUERY_UNIFORM

// What a fragment is given without declaring it, and their types.
static const char *const BUILT_IN_INPUTS[][2] = {{"gl_FragCoord", "vec4"},
                                                 {"gl_FrontFacing", "bool"},
                                                 {"gl_PointCoord", "vec2"},
                                                 {"gl_PrimitiveID", "int"}};

static bool is_used(const Rewrite *rewrite, const char *name) {
  const Word *word = glsl_find_word(rewrite->source, name);
  return word && word->use.used;
}

static void blank(Rewrite *rewrite, const Token *first, const Token *last) {
  for (const Token *token = first; token <= last; token++) edit_of(rewrite, token)->instead = "";
}

// Calls OURS "input" with each scalar, vector and matrix in the variable.
static void pass_input(const Rewrite *rewrite, Text *out, const Declaration *input, const char *path,
                       int dimensions) {
  size_t whole = input->block ? input->block : input->structure;
  if (dimensions) {
    char *index = string_format(OURS "i%zu", strlen(path)), *element = string_format("%s[%s]", path, index);
    text_addf(out, " for (int %s = 0; %s < %s.length(); %s++) {", index, index, path, index);
    pass_input(rewrite, out, input, element, dimensions - 1);
    text_add(out, " }");
    free(element);
    free(index);
  } else if (!whole) {
    text_addf(out, " " OURS "input(%s);", path);
  }
  const Declarations *all = &rewrite->declarations;
  for (size_t i = whole; !dimensions && whole && i < all->count && all->items[i].kind == DECLARES_MEMBER;
       i++) {
    char *member = string_format("%s.%s", path, all->items[i].name->word->text);
    pass_input(rewrite, out, all->items + i, member, all->items[i].dimensions);
    free(member);
  }
}

// The closing brace of a block that has no instance; otherwise NULL.
static const Token *bare_end(const Rewrite *rewrite, const Declaration *block) {
  const Token *close = glsl_closing_bracket(block->type + 1, &ARRAY_LAST(rewrite->source->tokens));
  return token_is(close + 1, ";") ? close : NULL;
}

// A block with an instance becomes a struct, and the members of one without become variables.
static void unwrap_block(Rewrite *rewrite, const Declaration *block) {
  const Token *close = bare_end(rewrite, block);
  blank(rewrite, block->first, block->type - 1);
  if (close) {
    blank(rewrite, block->type, block->type + 1);
    blank(rewrite, close, close + 1);
  } else {
    edit_of(rewrite, block->type)->instead = "struct";
  }
}

// A read under an #if may never be compiled, so it counts only where the input is sure to be declared.
static bool is_needed(const Token *name) {
  const Word *word = name->word;
  return word->use.read_at ||
         (word->use.may_be_read && (!name->branch || string_starts_with(word->text, OURS)));
}

// With `replays`, each input becomes a plain variable. Only those that are read have to be there.
static void pass_inputs(Instrument *instrument, bool replays) {
  Rewrite *rewrite = &instrument->rewrite;
  Text calls = {0};
  text_add(&calls, "");
  bool in_block = false, has_instance = false;
  ARRAY_EACH (each, rewrite->declarations) {
    if (each->kind == DECLARES_STRUCT) {
      in_block = each->storage == STORAGE_IN;
      has_instance = in_block && !bare_end(rewrite, each);
      if (in_block && replays) unwrap_block(rewrite, each);
    }
    bool is_member = each->kind == DECLARES_MEMBER && in_block;
    bool is_instance = each->block && rewrite->declarations.items[each->block - 1].storage == STORAGE_IN;
    if (!is_member && !is_instance && (each->kind != DECLARES_VARIABLE || each->storage != STORAGE_IN))
      continue;
    bool is_built_in = string_starts_with(each->name->word->text, "gl_");
    if (replays && !is_instance)
      blank(rewrite, each->first, is_built_in && each->end ? each->end : each->type - 1);
    if (!is_built_in && !(is_member && has_instance) && is_needed(each->name))
      pass_input(rewrite, &calls, each, each->name->word->text, each->dimensions);
  }
  for (size_t i = 0; i < COUNT_OF(BUILT_IN_INPUTS); i++) {
    const char *name = BUILT_IN_INPUTS[i][0],
               *stand_in = replays ? glsl_renamed(rewrite->source, name) : name;
    if (!is_used(rewrite, name)) continue;
    text_addf(&calls, " " OURS "input(%s);", stand_in);
    if (replays) text_addf(&rewrite->head, "%s %s;\n", BUILT_IN_INPUTS[i][1], stand_in);
    ARRAY_EACH (token, rewrite->source->tokens)
      if (replays && token_is(token, name) && !edit_of(rewrite, token)->instead)
        edit_of(rewrite, token)->instead = stand_in;
  }
  text_addf(&rewrite->tail, "void " OURS "pass_inputs() {%s }\n", calls.chars);
  free(calls.chars);
}

// The condition's first token, or NULL where it declares a variable. An empty one starts at its `;`.
static const Token *find_condition(const Token *loop, const Token *close, const Token **end) {
  const Token *first = loop + 2;
  *end = close;
  if (token_is(loop, "for")) {
    while (first < close && !token_is(first - 1, ";")) first++;
    for (*end = first; *end < close && !token_is(*end, ";");) ++*end;
  }
  return first > close || (first < *end && token_is_identifier(first) && token_is_identifier(first + 1))
             ? NULL
             : first;
}

// `statement` may set OURS "is_gone" and go on. That ends every loop, which might count on the discard.
static void replace_discards(Rewrite *rewrite, const char *statement) {
  const Tokens *tokens = &rewrite->source->tokens;
  bool discards = false;
  ARRAY_EACH (token, *tokens) {
    if (!token_is(token, "discard")) continue;
    edit_of(rewrite, token)->instead = statement;
    discards |= token->place.file != NULL;
  }
  text_add(&rewrite->head, "bool " OURS "is_gone = false;\n");
  for (const Token *token = tokens->items, *end; discards && token + 2 < &ARRAY_LAST(*tokens); token++) {
    if (token->in_directive || !glsl_listed("for while", token->word->text) || !token_is(token + 1, "("))
      continue;
    const Token *first = find_condition(token, glsl_closing_bracket(token + 1, &ARRAY_LAST(*tokens)), &end);
    if (first == end)
      glsl_append(rewrite, first - 1, string_copy(" !" OURS "is_gone"));
    else if (first && first->branch == end->branch)
      glsl_surround(rewrite, first, end - 1, " !" OURS "is_gone && (", ")");
  }
}

// An integer takes two slots, since a float holds only 24 of its bits.
char *glsl_capture_inputs(const GlslListing *listing) {
  Instrument instrument;
  instrument_begin(&instrument, listing, true);
  Rewrite *rewrite = &instrument.rewrite;
  text_add(&rewrite->head,
           "uniform ivec4 " QUERY ";\nint " OURS "slots = 0;\nvec4 " OURS "value = vec4(0);\n"
           "void " OURS "slot(vec4 v) { if (" OURS "slots++ == " QUERY ".x) " OURS "value = v; }\n"
           "bool " OURS "discards() { return " QUERY ".z == 0; }\n"
           "vec4 " OURS "answer() {\n"
           "  vec4 v = " OURS "value, across = dFdx(v), up = dFdy(v);\n"
           "  int wanted = " QUERY ".y;\n"
           "  return wanted == 0 ? v : wanted == 1 ? across : wanted == 2 ? up : vec4(" OURS "slots);\n"
           "}\n");
  glsl_for_each_vector(&rewrite->head, "fb", "void " OURS "input(T v) { " OURS "slot(vec4(V)); }\n");
  glsl_for_each_vector(&rewrite->head, "iu",
                       "void " OURS "input(T v) { " OURS "slot(vec4(uvec4(V) >> 16)); " OURS
                       "slot(vec4(uvec4(V) & 65535u)); }\n");
  glsl_for_each_matrix(&rewrite->head, "void " OURS "input(T v) {@ }\n", " " OURS "input(v[C]);");
  pass_inputs(&instrument, false);
  replace_discards(rewrite, "if (!" OURS "discards()) " OURS "is_gone = true; else discard");
  text_addf(&rewrite->tail,
            "void main() { " OURS "pass_inputs(); vec4 " OURS "v = " OURS "answer(); " OURS
            "traced(); %s = " OURS "v; }\n",
            listing->colour);
  return instrument_end(&instrument);
}

// The value that is kept is the last one up to the wanted turn.
static void write_watches(Text *text) {
  text_addf(text,
            "uniform ivec4 " QUERY ";\n"
            "int " OURS "first = 0, " OURS "last = 0, " OURS "turn = 0, " OURS "turns = 0, " OURS
            "passed = 0;\n"
            "vec4 " OURS "value = vec4(%e);\n"
            "void " OURS "note(vec4 v, int n) {\n"
            "  bool counts = n >= " OURS "first && n <= " OURS "last, keeps = counts && " OURS
            "turns <= " OURS "turn;\n"
            "  " OURS "value = keeps ? v : " OURS "value;\n"
            "  " OURS "passed = keeps ? n : " OURS "passed;\n"
            "  " OURS "turns += int(counts);\n"
            "}\n"
            "void " OURS "note(vec4 v, ivec4 bits, int n) { " OURS "note(" QUERY
            ".w == %d ? vec4(bits & %d) : v, n); }\n"
            "void " OURS "visit(int n) { " OURS "note(vec4(0), n); }\n",
            GLSL_NO_VALUE, REPLAY_LOW_BITS, (1 << GLSL_LOW_BITS) - 1);
  glsl_for_each_vector(text, "fb", "T " OURS "watch(T v, int n) { " OURS "note(vec4(V), n); return v; }\n");
  glsl_for_each_vector(text, "iu",
                       "T " OURS "watch(T v, int n) { " OURS "note(vec4(V), ivec4(V), n); return v; }\n");
  glsl_for_each_vector(
      text, "fiu", "T " OURS "stepped(T v, int step, int n) { " OURS "watch(v + T(step), n); return v; }\n");
  glsl_for_each_matrix(text, "T " OURS "watch(T v, int n) {@ return v; }\n", " " OURS "watch(v[C], n + C);");
}

// A neighbour's inputs follow from the derivatives, which must not touch the fragment's own.
static void write_replayed_inputs(Text *text) {
  text_addf(text,
            "uniform vec4 " GLSL_INPUTS_UNIFORM "[%d];\nuniform ivec3 " GLSL_CELL_UNIFORM ";\nint " OURS
            "slots = 0;\n"
            "vec4 " OURS "slot() {\n"
            "  ivec2 away = ivec2(gl_FragCoord.xy) %% " GLSL_CELL_UNIFORM ".z - " GLSL_CELL_UNIFORM ".xy;\n"
            "  int i = 3 * " OURS "slots++;\n"
            "  vec4 v = " GLSL_INPUTS_UNIFORM "[i];\n"
            "  if (away.x != 0) v += float(away.x) * " GLSL_INPUTS_UNIFORM "[i + 1];\n"
            "  if (away.y != 0) v += float(away.y) * " GLSL_INPUTS_UNIFORM "[i + 2];\n"
            "  return v;\n"
            "}\n",
            GLSL_MAX_SLOTS * GLSL_VECTORS_IN_A_SLOT);
  glsl_for_each_vector(text, "fb", "void " OURS "input(out T v) { v = T(" OURS "slot()); }\n");
  glsl_for_each_vector(text, "iu",
                       "void " OURS "input(out T v) { uvec4 high = uvec4(" OURS
                       "slot()); v = T(high << 16 | uvec4(" OURS "slot())); }\n");
  glsl_for_each_matrix(text, "void " OURS "input(out T v) {@ }\n", " " OURS "input(v[C]);");
}

// Such an initialiser runs before main(). Only desktop drivers allow one.
static bool has_varying_globals(const Instrument *instrument) {
  ARRAY_EACH (write, instrument->writes)
    if (write->kind == WRITE_DECLARATION && write->value_varies && !write->target.first->depth) return true;
  return false;
}

// `setup` runs before any of the user's code, and `answer` is a function of the original's colour.
static char *finish(Instrument *instrument, const GlslListing *listing, const char *setup) {
  Rewrite *rewrite = &instrument->rewrite;
  bool is_early = has_varying_globals(instrument);
  if (is_early)
    text_add(&rewrite->head, "bool " OURS "set_up();\nbool " OURS "is_set_up = " OURS "set_up();\n");
  text_addf(&rewrite->tail,
            "bool " OURS "set_up() { %s return true; }\n"
            "void main() { %s%s " OURS "traced(); %s = " OURS "answer(%s); }\n",
            setup, is_early ? "" : OURS "set_up();", instrument->start.chars, listing->colour,
            listing->colour);
  return instrument_end(instrument);
}

static bool needs_derivatives(const GlslSource *source) {
  ARRAY_EACH (token, source->tokens) {
    const char *word = token->word->text;
    if (string_starts_with(word, "texture") || string_starts_with(word, "dFd") ||
        string_starts_with(word, "fwidth"))
      return true;
  }
  return false;
}

GlslReplayer glsl_replay(const GlslListing *listing) {
  Instrument instrument;
  instrument_begin(&instrument, listing, true);
  Rewrite *rewrite = &instrument.rewrite;
  GlslReplayer replayer = {.needs_derivatives = needs_derivatives(rewrite->source)};
  ARRAY_EACH (token, rewrite->source->tokens)
    replayer.discards |= token_is(token, "discard") && token->place.file;
  write_watches(&rewrite->head);
  write_replayed_inputs(&rewrite->head);
  text_addf(&rewrite->head,
            "void " OURS "aim() {\n"
            "  int cell = int(gl_FragCoord.x) / " GLSL_CELL_UNIFORM ".z, shift = " QUERY
            ".w == %d ? cell : 0;\n"
            "  " OURS "first = " QUERY ".x + shift; " OURS "last = " QUERY ".y + shift; " OURS "turn = " QUERY
            ".z + cell;\n"
            "}\n"
            "vec4 " OURS "answer(vec4 colour) {\n"
            "  int wanted = " QUERY ".w;\n"
            "  return wanted < %d ? " OURS "value : wanted == %d ? colour : vec4(wanted == %d ? " OURS
            "turns : " OURS "passed);\n"
            "}\n",
            REPLAY_COUNT, REPLAY_WATCH, REPLAY_COLOUR, REPLAY_COUNT);
  glsl_place_watches(&instrument, WATCH_ALL);
  pass_inputs(&instrument, true);
  replace_discards(rewrite, OURS "last = 0, " OURS
                                 "is_gone = true"); // the cell must still answer, but nothing later counts
  replayer.fragment = finish(&instrument, listing, OURS "aim(); " OURS "pass_inputs();");
  replayer.vertex = string_format("%.*s\nvoid main() { gl_Position = vec4(4.0 * vec2(gl_VertexID & 1, "
                                  "gl_VertexID >> 1) - 1.0, 0, 1); }\n",
                                  (int)strcspn(listing->text, "\n"), listing->text);
  replayer.watches = instrument.watches;
  return replayer;
}

char *glsl_view(const GlslListing *listing) {
  Instrument instrument;
  instrument_begin(&instrument, listing, true);
  write_watches(&instrument.rewrite.head);
  text_add(&instrument.rewrite.head, "void " OURS "aim() { " OURS "first = " QUERY ".x; " OURS "last = " QUERY
                                     ".y; " OURS "turn = " QUERY ".z; }\n"
                                     "vec4 " OURS "answer(vec4 colour) { return " OURS "value; }\n");
  glsl_place_watches(&instrument, WATCH_ALL);
  char *text = finish(&instrument, listing, OURS "aim();");
  ARRAY_FREE(instrument.watches);
  return text;
}

// Drivers put a copy of a function at each call. Past the limit, Mesa can need minutes and gigabytes for the
// watched copies. An overload counts as the largest, and as nothing inside its namesakes.
static bool is_too_large(const GlslListing *listing) {
  enum { MOST_STATEMENTS = 4000 };
  GlslSource *source = glsl_listing_read(listing, true, NULL);
  Map sizes = {0};
  const Word *function = NULL;
  int size = 0;
  ARRAY_EACH (token, source->tokens) {
    bool is_call =
        token < &ARRAY_LAST(source->tokens) && token_is_identifier(token) && token_is(token + 1, "(");
    if (token->in_directive) continue;
    if (token->depth) {
      int added =
          is_call && token->word != function ? map_get(&sizes, (uintptr_t)token->word) : token_is(token, ";");
      if (added > 0 && size <= MOST_STATEMENTS) size += added;
    } else if (is_call && !function) {
      function = token->word;
      size = 0;
    } else if (function && glsl_listed("; }", token->word->text)) {
      if (size > map_get(&sizes, (uintptr_t)function))
        *map_slot(&sizes, (uintptr_t)function) = size > MOST_STATEMENTS ? MOST_STATEMENTS + 1 : size;
      function = NULL;
    }
  }
  const Word *entry = glsl_find_word(source, "main");
  bool is_large = entry && map_get(&sizes, (uintptr_t)entry) > MOST_STATEMENTS;
  map_free(&sizes);
  glsl_free(source);
  return is_large;
}

const char *glsl_refuse_probe(const GlslListing *listing) {
  if (!listing->colour) return "its first output is not a colour of floats";
  if (is_too_large(listing)) return "it has over 4,000 statements, counting a function's at each call";
  return string_starts_with(listing->text, "#version 100") ? "it compiles only as GLSL ES 1.00" : NULL;
}

bool glsl_writes_storage(const GlslListing *listing) {
  Instrument instrument;
  instrument_begin(&instrument, listing, true);
  bool writes = false, in_buffer = false;
  ARRAY_EACH (token, instrument.rewrite.source->tokens) {
    const Word *word = token->word;
    bool is_atomic =
        string_starts_with(word->text, "atomic") || string_starts_with(word->text, "imageAtomic");
    bool is_called = token < &ARRAY_LAST(instrument.rewrite.source->tokens) && token_is(token + 1, "(");
    writes |= is_called && !word->use.is_function && (is_atomic || token_is(token, "imageStore"));
  }
  ARRAY_EACH (each, instrument.rewrite.declarations) {
    if (each->kind == DECLARES_STRUCT) in_buffer = each->storage == STORAGE_OTHER;
    writes |= in_buffer && each->kind == DECLARES_MEMBER && each->name->word->use.is_written;
  }
  free(instrument_end(&instrument));
  return writes;
}
