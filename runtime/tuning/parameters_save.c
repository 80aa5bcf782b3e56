#include "tuning/parameters_save.h"

#include "base/path.h"
#include "os/filesystem.h"
#include "os/watch.h"
#include "tuning/knobs.h"
#include "tuning/literal.h"
#include "tuning/parameters.h"

// A file as it is on disk now, and what is to change in it.
typedef struct {
  char *real_path;
  Blob contents; // has no bytes if it cannot be read
  Error fault;
  uint64_t hash;
  LuaCalls calls;
  Replacements replacements;
  ARRAY(size_t) results; // those that depend on it
} Revision;

typedef ARRAY(Revision *) Revisions;

typedef struct {
  Revision *revision;
  const LuaCall *call; // NULL in a shader
} Site;

typedef ARRAY(Site) Sites;

static Revision *revision_of(Revisions *revisions, const char *path) {
  char *real_path = path_resolve(path);
  if (!real_path) real_path = string_copy(path);
  ARRAY_EACH (revision, *revisions) {
    if (strcmp((*revision)->real_path, real_path) != 0) continue;
    free(real_path);
    return *revision;
  }
  Revision *revision = memory_new(1, sizeof *revision);
  Watch watch = {0};
  revision->real_path = real_path;
  watch_read(&watch, path, LITERAL_MAX_FILE_BYTES, &revision->contents, &revision->fault);
  revision->hash = watch_hash(&watch, path);
  watch_free(&watch);
  ARRAY_PUSH(*revisions, revision);
  return revision;
}

static bool check_unchanged(const Revision *revision, const char *path, uint64_t hash, Error *error) {
  if (!revision->contents.bytes) return error_set(error, "%s: %s", path_name(path), revision->fault.message);
  return revision->hash == hash ||
         error_set(error, "%s has changed since the running version was loaded", path_name(path));
}

static bool find_in_script(Revision *revision, const ScriptFile *file, const EffectParameter *declared,
                           Sites *sites, Error *error) {
  bool is_involved = strcmp(file->path, declared->file) == 0;
  if (revision->contents.bytes && !revision->calls.count)
    revision->calls = literal_list_lua_calls(revision->contents.bytes);
  ARRAY_EACH (call, revision->calls) {
    if (!literal_call_declares(call, declared)) continue;
    is_involved = true;
    bool is_running = strcmp(file->path, declared->file) == 0 && call->line == declared->line;
    if (call->has_literal && !is_running && !literal_says(&call->literal, declared, declared->defaults))
      continue;
    ARRAY_PUSH(*sites, (Site){revision, call});
  }
  return !is_involved || check_unchanged(revision, file->path, file->hash, error);
}

// One name may be asked for in several places, and those that agree must go on agreeing.
static bool find_calls(Revisions *revisions, const EffectParameter *declared, Sites *sites, Error *error) {
  const ScriptFile *file;
  for (size_t i = 0; (file = parameters_script(i)); i++)
    if (!find_in_script(revision_of(revisions, file->path), file, declared, sites, error)) return false;
  return sites->count > 0 || error_set(error, "no param call has its name as a literal, with its default");
}

static bool find_sites(Revisions *revisions, const Parameter *parameter, Sites *sites, Error *error) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->syntax == SYNTAX_LUA) return find_calls(revisions, declared, sites, error);
  if (declared->syntax == SYNTAX_BUILT_IN)
    return error_set(error, "a built-in effect cannot be changed; pass the value to gfx.effect");
  if (!parameter->file_hash) return error_set(error, "its shader is not plain text in a file");
  Site site = {.revision = revision_of(revisions, declared->file)};
  ARRAY_PUSH(*sites, site);
  return check_unchanged(site.revision, declared->file, parameter->file_hash, error);
}

static bool write_value(const Site *site, const Parameter *parameter, Replacements *replacements,
                        Error *error) {
  Literal literal = site->call ? site->call->literal : (Literal){0};
  if (site->call && !site->call->has_literal) return error_set(error, "its default is not a literal");
  if (!site->call &&
      !literal_find_in_shader(site->revision->contents.bytes, &parameter->declared, &literal, error))
    return false;
  if (parameter->read_by_top_level && parameters_last_run_failed())
    return error_set(error, "the sketch does not start with the present values");
  literal_replace(&literal, &parameter->declared, parameter->value, replacements);
  return true;
}

static bool write_knobs(const Site *site, const Parameter *parameter, Replacements *replacements,
                        Error *error) {
  Knob knobs[4];
  for (int i = 0; i < 4; i++) knobs[i] = knob_of(parameter, i);
  return site->call ? literal_bind_in_lua(site->call, &parameter->declared, knobs[0], replacements, error)
                    : literal_bind_in_shader(site->revision->contents.bytes, &parameter->declared, knobs,
                                             replacements, error);
}

// Either every site is rewritten, or none is.
static bool write_sites(const Sites *sites, const Parameter *parameter, size_t result,
                        bool (*write)(const Site *, const Parameter *, Replacements *, Error *),
                        Error *error) {
  Replacements trial = {0};
  bool good = true;
  ARRAY_EACH (site, *sites) good = good && write(site, parameter, &trial, error);
  ARRAY_EACH (replacement, trial) free(replacement->text);
  ARRAY_FREE(trial);
  ARRAY_EACH (site, *sites)
    if (good && write(site, parameter, &site->revision->replacements, error))
      ARRAY_PUSH(site->revision->results, result);
  return good;
}

// A knob is saved even where the value cannot be.
static void plan(Revisions *revisions, const Parameter *parameter, SaveResults *results) {
  const EffectParameter *declared = &parameter->declared;
  Sites sites = {0};
  Error error;
  bool found = find_sites(revisions, parameter, &sites, &error), good = found;
  if (found && knobs_are_changed(parameter))
    good &= write_sites(&sites, parameter, results->count, write_knobs, &error);
  if (found && parameter_is_changed(parameter))
    good &= write_sites(&sites, parameter, results->count, write_value, &error);
  ARRAY_FREE(sites);
  ARRAY_PUSH(*results, (SaveResult){string_copy(declared->name), string_copy(declared->file), declared->line,
                                    good ? NULL : string_copy(error.message)});
}

static void write_revision(Revision *revision, SaveResults *results) {
  Text text = {0};
  Error error;
  literal_apply(revision->contents.bytes, revision->contents.size, &revision->replacements, &text);
  bool differs = text.length != revision->contents.size ||
                 memcmp(text.chars, revision->contents.bytes, text.length) != 0;
  bool failed = differs && !file_edit(revision->real_path, &revision->contents,
                                      &(Blob){text.chars, text.length}, &error);
  ARRAY_EACH (index, revision->results)
    if (failed && !results->items[*index].refusal)
      results->items[*index].refusal = string_format("%s: %s", path_name(revision->real_path), error.message);
  free(text.chars);
}

static void free_revision(Revision *revision) {
  ARRAY_EACH (replacement, revision->replacements) free(replacement->text);
  ARRAY_FREE(revision->replacements);
  ARRAY_FREE(revision->results);
  literal_free_lua_calls(&revision->calls);
  free(revision->contents.bytes);
  free(revision->real_path);
  free(revision);
}

bool parameter_needs_saving(const Parameter *parameter) {
  return (parameter_is_changed(parameter) && !parameter->declared.is_event) || knobs_are_changed(parameter);
}

SaveResults parameters_save(void) {
  SaveResults results = {0};
  Revisions revisions = {0};
  Parameters list = parameters_list(), changed = {0};
  ARRAY_EACH (parameter, list)
    if (parameter_needs_saving(*parameter)) ARRAY_PUSH(changed, *parameter);
  ARRAY_EACH (parameter, changed) plan(&revisions, *parameter, &results);
  ARRAY_EACH (revision, revisions) {
    if ((*revision)->results.count) write_revision(*revision, &results);
    free_revision(*revision);
  }
  for (size_t i = 0; i < changed.count; i++)
    if (!results.items[i].refusal) parameter_note_saved(changed.items[i]);
  ARRAY_FREE(revisions);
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
