#include "draw/parameters_save.h"

#include "base/path.h"
#include "base/watch.h"
#include "draw/parameters.h"
#include "media/literal.h"

// A file as it is on disk now, and what is to change in it.
typedef struct {
  char *real_path;
  Blob contents; // has no bytes if it cannot be read
  Error fault;
  uint64_t hash;
  LuaCalls calls;
  Replacements replacements;
  ARRAY(size_t) results; // those that depend on it
} Draft;

typedef ARRAY(Draft *) Drafts;

typedef struct {
  Draft *draft;
  Literal literal;
} Site;

typedef ARRAY(Site) Sites;

static Draft *draft_of(Drafts *drafts, const char *path) {
  char *real_path = realpath(path, NULL);
  if (!real_path) real_path = string_copy(path);
  ARRAY_EACH (draft, *drafts) {
    if (strcmp((*draft)->real_path, real_path) != 0) continue;
    free(real_path);
    return *draft;
  }
  Draft *draft = memory_new(1, sizeof *draft);
  Watch watch = {0};
  draft->real_path = real_path;
  watch_read(&watch, path, LITERAL_MAX_FILE_BYTES, &draft->contents, &draft->fault);
  draft->hash = watch_hash(&watch, path);
  watch_free(&watch);
  ARRAY_PUSH(*drafts, draft);
  return draft;
}

static bool check_unchanged(const Draft *draft, const char *path, uint64_t hash, Error *error) {
  if (!draft->contents.bytes) return error_set(error, "%s: %s", path_name(path), draft->fault.message);
  return draft->hash == hash ||
         error_set(error, "%s has changed since the running version was loaded", path_name(path));
}

static bool find_in_script(Draft *draft, const ScriptFile *file, const EffectParameter *declared,
                           Sites *sites, Error *error) {
  bool is_involved = strcmp(file->path, declared->file) == 0, all_literal = true;
  if (draft->contents.bytes && !draft->calls.count)
    draft->calls = literal_list_lua_calls(draft->contents.bytes);
  ARRAY_EACH (call, draft->calls) {
    if (!literal_call_declares(call, declared)) continue;
    is_involved = true;
    all_literal = all_literal && call->has_literal;
    ARRAY_PUSH(*sites, (Site){draft, call->literal});
  }
  if (is_involved && !check_unchanged(draft, file->path, file->hash, error)) return false;
  return all_literal || error_set(error, "its default is not a literal");
}

// One name may be asked for in several places, and they must go on agreeing.
static bool find_calls(Drafts *drafts, const EffectParameter *declared, Sites *sites, Error *error) {
  const ScriptFile *file;
  for (size_t i = 0; (file = parameters_script(i)); i++)
    if (!find_in_script(draft_of(drafts, file->path), file, declared, sites, error)) return false;
  return sites->count > 0 || error_set(error, "no param call has its name as a literal");
}

static bool find_sites(Drafts *drafts, const Parameter *parameter, Sites *sites, Error *error) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->syntax == SYNTAX_LUA) return find_calls(drafts, declared, sites, error);
  if (declared->syntax == SYNTAX_BUILT_IN)
    return error_set(error, "a built-in effect cannot be changed; pass the value to gfx.effect");
  if (!parameter->file_hash) return error_set(error, "its shader is not plain text in a file");
  Site site = {.draft = draft_of(drafts, declared->file)};
  if (!check_unchanged(site.draft, declared->file, parameter->file_hash, error) ||
      !literal_find_in_shader(site.draft->contents.bytes, declared, &site.literal, error))
    return false;
  ARRAY_PUSH(*sites, site);
  return true;
}

static void plan(Drafts *drafts, const Parameter *parameter, SaveResults *results) {
  const EffectParameter *declared = &parameter->declared;
  Sites sites = {0};
  Error error;
  bool found = find_sites(drafts, parameter, &sites, &error);
  ARRAY_EACH (site, sites) {
    if (!found) break;
    literal_replace(&site->literal, declared, parameter->value, &site->draft->replacements);
    ARRAY_PUSH(site->draft->results, results->count);
  }
  ARRAY_FREE(sites);
  ARRAY_PUSH(*results, (SaveResult){string_copy(declared->name), string_copy(declared->file), declared->line,
                                    found ? NULL : string_copy(error.message)});
}

static void write_draft(Draft *draft, SaveResults *results) {
  Text text = {0};
  Error error;
  literal_apply(draft->contents.bytes, draft->contents.size, &draft->replacements, &text);
  bool differs =
      text.length != draft->contents.size || memcmp(text.chars, draft->contents.bytes, text.length) != 0;
  bool failed = differs && !file_rewrite(draft->real_path, text.chars, text.length, &error);
  ARRAY_EACH (index, draft->results)
    if (failed && !results->items[*index].refusal)
      results->items[*index].refusal = string_format("%s: %s", path_name(draft->real_path), error.message);
  free(text.chars);
}

static void free_draft(Draft *draft) {
  ARRAY_EACH (replacement, draft->replacements) free(replacement->text);
  ARRAY_FREE(draft->replacements);
  ARRAY_FREE(draft->results);
  literal_free_lua_calls(&draft->calls);
  free(draft->contents.bytes);
  free(draft->real_path);
  free(draft);
}

SaveResults parameters_save(void) {
  SaveResults results = {0};
  Drafts drafts = {0};
  Parameters list = parameters_list(), changed = {0};
  ARRAY_EACH (parameter, list)
    if (parameter_is_changed(*parameter) && !(*parameter)->declared.is_event) ARRAY_PUSH(changed, *parameter);
  ARRAY_EACH (parameter, changed) plan(&drafts, *parameter, &results);
  ARRAY_EACH (draft, drafts) {
    if ((*draft)->results.count) write_draft(*draft, &results);
    free_draft(*draft);
  }
  for (size_t i = 0; i < changed.count; i++)
    if (!results.items[i].refusal) parameter_note_saved(changed.items[i]);
  ARRAY_FREE(drafts);
  ARRAY_FREE(changed);
  ARRAY_FREE(list);
  return results;
}

void save_results_free(SaveResults *results) {
  ARRAY_EACH (result, *results) {
    free(result->name);
    free(result->file);
    free(result->refusal);
  }
  ARRAY_FREE(*results);
}
