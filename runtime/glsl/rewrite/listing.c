#include "glsl/rewrite/listing.h"

#include "base/hash.h"
#include "base/path.h"
#include "glsl/rewrite/private.h"
#include "os/filesystem.h"

static const char *keep_file(GlslListing *listing, const char *file) {
  for (size_t i = listing->files.count; i-- > 0;)
    if (strcmp(listing->files.items[i], file) == 0) return listing->files.items[i];
  ARRAY_PUSH(listing->files, string_copy(file));
  return ARRAY_LAST(listing->files);
}

GlslListing *glsl_listing_new(const GlslSource *source, const char *text) {
  GlslListing *listing = memory_new(1, sizeof *listing);
  listing->shares = 1;
  listing->hash = hash_string(0, text);
  ARRAY_EACH (each, source->texts) {
    ARRAY_PUSH(listing->texts,
               (GlslText){keep_file(listing, each->file), each->first_line, string_copy(each->text)});
    listing->hash =
        hash_string(hash_string(listing->hash + (uint64_t)each->first_line, each->file), each->text);
  }
  source = source->emitted;
  listing->text = string_copy(text);
  listing->preamble = source->emitted_preamble;
  listing->colour = source->emitted_colour ? string_copy(source->emitted_colour) : NULL;
  ARRAY_EACH (place, source->emitted_lines)
    ARRAY_PUSH(listing->lines,
               (GlslPlace){place->file ? keep_file(listing, place->file) : NULL, place->line});
  return listing;
}

GlslListing *glsl_listing_of_rewrite(const GlslListing *listing, char *text) {
  GlslListing *rewritten = memory_new(1, sizeof *rewritten);
  rewritten->text = text;
  rewritten->preamble = listing->preamble;
  rewritten->shares = 1;
  return rewritten;
}

GlslListing *glsl_listing_share(GlslListing *listing) {
  listing->shares++;
  return listing;
}

void glsl_listing_free(GlslListing *listing) {
  if (!listing || --listing->shares > 0) return;
  ARRAY_EACH (text, listing->texts) free(text->text);
  ARRAY_FREE(listing->texts);
  ARRAY_EACH (file, listing->files) free(*file);
  ARRAY_FREE(listing->files);
  ARRAY_FREE(listing->lines);
  free(listing->colour);
  free(listing->text);
  free(listing);
}

// The built-in library and effects have names too, but no user can open them.
static bool is_on_disk(const char *file) {
  char *path = string_slice(file, strcspn(file, GLSL_FILE_PART));
  bool exists = path_is_file(path);
  free(path);
  return exists;
}

// Only the conditions that the driver decides are left in a listing.
static void mark_branches(Tokens *tokens) {
  ARRAY(int) outer = {0};
  int branch = 0, branches = 0;
  for (size_t i = 0; i < tokens->count; i++) {
    Token *token = tokens->items + i;
    const char *name =
        token->in_directive && token->starts_line && i + 1 < tokens->count ? token[1].word->text : "";
    if (glsl_listed("if ifdef ifndef", name)) ARRAY_PUSH(outer, branch);
    if (glsl_listed("if ifdef ifndef elif else", name)) branch = ++branches;
    if (strcmp(name, "endif") == 0 && outer.count) branch = outer.items[--outer.count];
    token->branch = branch;
  }
  ARRAY_FREE(outer);
}

GlslSource *glsl_listing_read(const GlslListing *listing, bool sees_library, size_t *preamble_tokens) {
  static const GlslOptions NO_OPTIONS = {0};
  GlslSource *source = glsl_new(&NO_OPTIONS);
  Tokens tokens = {0};
  Error unused;
  glsl_tokenize(source, listing->text, (Place){NULL, 0}, &tokens, &unused);
  const char *last_file = NULL;
  bool is_users = false;
  ARRAY_EACH (token, tokens) {
    size_t line = (size_t)token->place.line;
    if (preamble_tokens) *preamble_tokens += line < listing->preamble;
    GlslPlace place = line < listing->lines.count ? listing->lines.items[line] : (GlslPlace){0};
    if (place.file != last_file) is_users = place.file && (sees_library || is_on_disk(place.file));
    last_file = place.file;
    token->place = (Place){is_users ? place.file : NULL, place.line};
  }
  glsl_keep_tokens(source, tokens.items, tokens.count);
  mark_branches(&source->tokens);
  ARRAY_FREE(tokens);
  return source;
}

static GlslPlace place_of(const Token *token) { return (GlslPlace){token->place.file, token->place.line}; }

GlslPlace glsl_listing_find(const GlslListing *listing, const char *name) {
  GlslSource *source = glsl_listing_read(listing, false, NULL);
  const char *renamed = glsl_renamed(source, name);
  GlslPlace found = {0};
  ARRAY_EACH (token, source->tokens)
    if (!found.file && (token_is(token, name) || token_is(token, renamed))) found = place_of(token);
  glsl_free(source);
  return found;
}

// The operator that assigns to a name, or to a part of it; NULL where it is only read.
static const Token *assignment_at(const GlslSource *source, const Token *name) {
  const Token *end = source->tokens.items + source->tokens.count, *at = name + 1;
  for (int open = 0; at < end; at++) {
    open += token_is(at, "[");
    if (!open && !token_is(at, ".") && !token_is(at - 1, ".")) break;
    open -= token_is(at, "]");
  }
  return at < end && glsl_listed("= += -= *= /=", at->word->text) ? at : NULL;
}

// Shadertoy's colour is mainImage's first parameter, and a transition's is what it returns.
static const Declaration *find_entry(const Declarations *declarations) {
  ARRAY_EACH (function, *declarations)
    if (function->kind == DECLARES_FUNCTION && function->end && function->name->place.file &&
        glsl_listed("mainImage mainCubemap transition", function->name->word->text))
      return function;
  return NULL;
}

static const Token *last_write(const GlslSource *source, const Token *from, const char *name,
                               bool in_one_body) {
  const Token *last = NULL;
  for (const Token *at = from; at < source->tokens.items + source->tokens.count; at++) {
    if (in_one_body && at > from && !at->depth && !at->in_directive) break;
    if (!at->place.file || !at->depth || !token_is(at, name)) continue;
    if (token_is(at, "return") || assignment_at(source, at)) last = at;
  }
  return last;
}

GlslPlace glsl_listing_output(const GlslListing *listing) {
  GlslSource *source = glsl_listing_read(listing, false, NULL);
  Declarations declarations = glsl_scan(source);
  const Declaration *entry = find_entry(&declarations);
  const Token *write = NULL;
  if (entry && !token_is(entry->type, "void"))
    write = last_write(source, entry->end, "return", true);
  else if (entry && entry < &ARRAY_LAST(declarations) && entry[1].name)
    write = last_write(source, entry->end, entry[1].name->word->text, true);
  if (!write && entry) write = entry->name;
  if (!write && listing->colour) {
    const char *name = glsl_intern(source, listing->colour, strcspn(listing->colour, "["))->text;
    write = last_write(source, source->tokens.items, name, false);
    if (!write && string_starts_with(name, GLSL_RENAMED)) // it is copied from a narrower output
      write = last_write(source, source->tokens.items, name + strlen(GLSL_RENAMED), false);
  }
  GlslPlace place = write ? place_of(write) : glsl_listing_find(listing, "main");
  ARRAY_FREE(declarations);
  glsl_free(source);
  return place;
}
