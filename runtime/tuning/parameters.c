#include "tuning/parameters.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/object.h"
#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "os/filesystem.h"
#include "tuning/automation.h"
#include "tuning/literal.h"

enum { MAX_SCRIPT_PARAMETERS = 4096 };

// What belongs to one version of the script.
typedef struct {
  Parameters parameters;
  ARRAY(ScriptFile) files;
  Map by_path; // positions in `files`
  unsigned run;
} Script;

static struct {
  Script script, former; // `former` is kept while a run is on trial
  Map by_name;           // positions in `script.parameters`
  Parameters of_shaders;
  unsigned runs, sightings;
  Tuning tuning;
  bool last_run_failed, is_on_trial, has_knobs;
  bool has_edited;     // some parameter may be
  size_t copied_bytes; // in checkpoints
} registry;

Parameters parameters_list(void) {
  Parameters list = {0};
  ARRAY_EACH (parameter, registry.script.parameters)
    if ((*parameter)->is_listed) ARRAY_PUSH(list, *parameter);
  ARRAY_EACH (parameter, registry.of_shaders)
    if ((*parameter)->is_listed && (*parameter)->holders) ARRAY_PUSH(list, *parameter);
  parameters_sort(&list);
  return list;
}

bool parameters_any(void) {
  ARRAY_EACH (parameter, registry.script.parameters)
    if ((*parameter)->is_listed) return true;
  ARRAY_EACH (parameter, registry.of_shaders)
    if ((*parameter)->obeyed_at && (*parameter)->declared.syntax != SYNTAX_BUILT_IN) return true;
  return false;
}

bool parameters_any_changed(void) {
  ARRAY_EACH (parameter, registry.script.parameters)
    if ((*parameter)->is_listed && parameter_is_changed(*parameter)) return true;
  return false;
}

bool parameters_have_knobs(void) { return registry.has_knobs; }

static void tune(Parameter *parameter, const double value[4], bool is_tuned) {
  Tuning needed = parameter->read_by_top_level ? TUNED_TOP_LEVEL : TUNED_FRAME;
  if (needed > registry.tuning && !parameter_values_equal(parameter->value, value, parameter->declared.count))
    registry.tuning = needed;
  parameter_take_value(parameter, value, is_tuned);
  if (parameter->on_change) parameter->on_change(parameter);
}

void parameter_set(Parameter *parameter, const double value[4]) {
  tune(parameter, value, true);
  automation_note_tuned(parameter);
}

void parameter_reset(Parameter *parameter) {
  tune(parameter, parameter->declared.defaults, false);
  automation_note_tuned(parameter);
}

void parameter_follow(Parameter *parameter, const double value[4], bool is_tuned) {
  if (parameter->is_edited) return;
  if (is_tuned != parameter->is_tuned ||
      !parameter_values_equal(parameter->value, value, parameter->declared.count))
    tune(parameter, value, is_tuned);
}

void parameters_take_edited(void (*report)(const Parameter *parameter)) {
  if (!registry.has_edited || registry.is_on_trial) return;
  registry.has_edited = false;
  const Parameters *lists[] = {&registry.script.parameters, &registry.of_shaders};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    ARRAY_EACH (parameter, *lists[i]) {
      if ((*parameter)->is_edited) report(*parameter);
      (*parameter)->is_edited = false;
    }
}

const Parameters *parameters_of_shaders(void) { return &registry.of_shaders; }

// The reload brings a shader's new default, but a script's call may not run again for some time.
void parameter_note_saved(Parameter *parameter) {
  if (parameter_is_scripts(parameter))
    memcpy(parameter->declared.defaults, parameter->value, sizeof parameter->value);
  automation_note_saved(parameter);
}

Tuning parameters_take_tuning(void) {
  Tuning taken = registry.tuning;
  registry.tuning = TUNED_NOTHING;
  return taken;
}

static char *resolve(const char *path) {
  char *real = path_resolve(path);
  return real ? real : string_copy(path);
}

static void describe(Parameter *parameter, const EffectParameter *declared) {
  EffectParameter old = parameter->declared;
  parameter->declared = effect_parameter_copy(declared);
  if (!old.file || strcmp(old.file, declared->file) != 0) {
    free(parameter->real_path);
    parameter->real_path = resolve(declared->file);
  }
  effect_parameter_free(&old);
  for (int i = 0; i < declared->count; i++) registry.has_knobs |= declared->knobs[i].is_bound;
}

static bool follow_automation(Parameter *parameter) {
  double value[4];
  bool is_tuned;
  if (!automation_start_value(parameter, value, &is_tuned)) return false;
  parameter_take_value(parameter, value, is_tuned);
  return true;
}

static void note_edited(Parameter *parameter) {
  if (!automation_knows_default(parameter) || !follow_automation(parameter))
    parameter->is_edited = registry.has_edited = true;
}

static Parameter *create(const EffectParameter *declared, uint64_t file_hash, bool was_edited) {
  Parameter *parameter = memory_new(1, sizeof *parameter);
  parameter->file_hash = file_hash;
  describe(parameter, declared);
  parameter_take_value(parameter, declared->defaults, false);
  const Setting *setting = parameter_setting(declared);
  double value[4] = {0};
  Error error;
  if (was_edited) note_edited(parameter);
  if (was_edited || follow_automation(parameter)) return parameter;
  if (setting && setting_read(setting, declared, value, &error)) {
    parameter_take_value(parameter, value, true);
    automation_note_set(parameter);
  } else if (setting) {
    setting_warn(setting, error.message);
  }
  return parameter;
}

// Forgetting one that --set names would bring that value back.
static bool is_worth_remembering(const Parameter *parameter) {
  return parameter->is_tuned || parameter_setting(&parameter->declared);
}

bool parameter_is_current(const Parameter *parameter) {
  return parameter->is_listed && parameter->run == registry.script.run;
}

void parameter_see(Parameter *parameter, bool reads) {
  if (parameter->run != registry.script.run) parameter->read_by_top_level = false;
  parameter->read_by_top_level |= reads && objects_recording();
  parameter->run = registry.script.run;
  parameter->is_listed = true;
}

// A declaration with another default is another parameter, so the last good shader keeps its own.
Parameter *parameter_hold(const EffectParameter *declared, uint64_t file_hash) {
  char *real_path = resolve(declared->file);
  Parameter *same = NULL;
  bool was_edited = false;
  for (size_t i = registry.of_shaders.count; i-- > 0;) {
    Parameter *known = registry.of_shaders.items[i];
    if (!parameter_is_namesake(known, declared->name, real_path)) continue;
    if (parameter_same_default(&known->declared, declared)) {
      // One text can declare a name twice, as a sketch does that holds two shaders as strings.
      bool is_this_text = file_hash && known->file_hash == file_hash;
      if (is_this_text ? known->declared.line == declared->line : !same || same->file_hash != file_hash)
        same = known;
    } else if (known->file_hash != file_hash) {
      was_edited = true;
      if (known->holders) continue;
      parameter_free(known);
      ARRAY_REMOVE(registry.of_shaders, i);
    }
  }
  free(real_path);
  if (same)
    describe(same, declared);
  else
    ARRAY_PUSH(registry.of_shaders, same = create(declared, file_hash, was_edited));
  same->file_hash = file_hash;
  same->holders++;
  same->order = ++registry.sightings;
  same->is_listed = true;
  return same;
}

void parameter_let_go(Parameter *parameter) {
  if (--parameter->holders > 0) return;
  size_t position = SIZE_MAX;
  bool has_successor = false;
  for (size_t i = 0; i < registry.of_shaders.count; i++) {
    const Parameter *other = registry.of_shaders.items[i];
    if (other == parameter) position = i;
    has_successor |= other->file_hash != parameter->file_hash &&
                     parameter_is_namesake(other, parameter->declared.name, parameter->real_path);
  }
  bool is_registered = position != SIZE_MAX; // it is not, if it has outlasted the files that were open
  if (is_registered && !has_successor && is_worth_remembering(parameter)) return;
  parameter_free(parameter);
  if (is_registered) ARRAY_REMOVE(registry.of_shaders, position);
}

static uint64_t key_of(const char *name) { return hash_string(0, name) | 1; }

static void index_names(void) {
  map_free(&registry.by_name);
  for (size_t i = 0; i < registry.script.parameters.count; i++)
    *map_slot(&registry.by_name, key_of(registry.script.parameters.items[i]->declared.name)) = (int)i;
}

Parameter *parameter_find(const char *name) {
  int position = map_get(&registry.by_name, key_of(name));
  return position < 0 ? NULL : registry.script.parameters.items[position];
}

// Leaves the value as `fresh` would have it.
static bool keeps_value(Parameter *parameter, const EffectParameter *fresh) {
  const EffectParameter *old = &parameter->declared;
  if (!parameter->is_tuned || old->control != fresh->control || old->count != fresh->count) return false;
  double start[4];
  memcpy(start, old->defaults, sizeof start);
  bool is_menu = old->control == CONTROL_MENU;
  if (is_menu && !parameter_translate_item(old, fresh, parameter->value)) return false;
  if (parameter_is_current(parameter)) return true; // the default is computed, and has moved by itself
  return (!is_menu || parameter_translate_item(old, fresh, start)) &&
         parameter_values_equal(start, fresh->defaults, old->count);
}

Parameter *parameter_declare(const EffectParameter *declared, Error *error) {
  Parameter *parameter = parameter_find(declared->name);
  if (parameter) {
    bool keeps = keeps_value(parameter, declared);
    bool is_news = parameter->is_tuned || !parameter_same_default(&parameter->declared, declared);
    if (!keeps) parameter_take_value(parameter, declared->defaults, false);
    describe(parameter, declared);
    if (!keeps && is_news && !parameter_is_current(parameter)) note_edited(parameter);
  } else if (registry.script.parameters.count == MAX_SCRIPT_PARAMETERS) {
    error_set(error, "too many parameters: the limit is %d", MAX_SCRIPT_PARAMETERS);
    return NULL;
  } else {
    *map_slot(&registry.by_name, key_of(declared->name)) = (int)registry.script.parameters.count;
    ARRAY_PUSH(registry.script.parameters, parameter = create(declared, 0, false));
    settings_note_name(declared->name);
  }
  if (!parameter_is_current(parameter)) parameter->order = ++registry.sightings;
  parameter_see(parameter, true);
  return parameter;
}

void parameters_note_script(const char *path, uint64_t hash) {
  int *position = map_slot(&registry.script.by_path, key_of(path));
  if (*position < 0) {
    *position = (int)registry.script.files.count;
    ARRAY_PUSH(registry.script.files, (ScriptFile){string_copy(path), 0});
  }
  registry.script.files.items[*position].hash = hash;
}

const ScriptFile *parameters_script(size_t index) {
  return index < registry.script.files.count ? &registry.script.files.items[index] : NULL;
}

static void free_script(Script *version) {
  ARRAY_EACH (parameter, version->parameters) parameter_free(*parameter);
  ARRAY_EACH (file, version->files) free(file->path);
  ARRAY_FREE(version->parameters);
  ARRAY_FREE(version->files);
  map_free(&version->by_path);
}

void parameters_begin_run(void) {
  free_script(&registry.former);
  registry.former = registry.script;
  registry.script =
      (Script){.parameters = parameters_copy(&registry.former.parameters), .run = ++registry.runs};
  registry.is_on_trial = true;
}

// A call that runs only now and then, or not while paused, keeps its place for as long as it is written.
static void list_those_written_in(const char *path) {
  Blob file = {0};
  LuaCalls calls = {0};
  Error ignored;
  ARRAY_EACH (each, registry.script.parameters) {
    Parameter *parameter = *each;
    if (parameter->is_listed || strcmp(parameter->declared.file, path) != 0) continue;
    if (!file.bytes && !file_read(path, LITERAL_MAX_FILE_BYTES, &file, &ignored)) break;
    if (!calls.count) calls = literal_list_lua_calls(file.bytes);
    if (!calls.count) break;
    ARRAY_EACH (call, calls) {
      if (parameter->is_listed || !literal_call_declares(call, &parameter->declared)) continue;
      parameter->is_listed = true;
      parameter->declared.line = call->line;
    }
  }
  literal_free_lua_calls(&calls);
  free(file.bytes);
}

static void hide_unseen(const Parameters *parameters, RunOutcome outcome) {
  ARRAY_EACH (parameter, *parameters)
    if ((*parameter)->run != registry.script.run &&
        (outcome == RUN_REPLACED || (*parameter)->read_by_top_level))
      (*parameter)->is_listed = false;
}

static void keep_run(RunOutcome outcome) {
  hide_unseen(&registry.script.parameters, outcome);
  hide_unseen(&registry.of_shaders, outcome);
  ARRAY_EACH (file, registry.script.files) list_those_written_in(file->path);
  for (size_t i = registry.script.parameters.count; i-- > 0;) {
    Parameter *parameter = registry.script.parameters.items[i];
    if (parameter->is_listed || is_worth_remembering(parameter)) continue;
    parameter_free(parameter);
    ARRAY_REMOVE(registry.script.parameters, i);
  }
}

static void undo_run(void) {
  ARRAY_EACH (parameter, registry.of_shaders)
    if ((*parameter)->run == registry.script.run) (*parameter)->run = registry.former.run;
  Script failed = registry.script;
  registry.script = registry.former;
  registry.former = failed;
}

bool parameters_last_run_failed(void) { return registry.last_run_failed; }

void parameters_end_run(RunOutcome outcome) {
  registry.last_run_failed = outcome == RUN_UNDONE || outcome == RUN_ABANDONED;
  if (outcome == RUN_UNDONE && registry.is_on_trial) undo_run(); // else a restore has undone it
  if (!registry.last_run_failed) keep_run(outcome);
  registry.is_on_trial = false;
  free_script(&registry.former);
  registry.former = (Script){0};
  index_names();
}

// A parameter that a shader still holds is destroyed when the shader lets go of it.
static void release(void) {
  free_script(&registry.script);
  free_script(&registry.former);
  map_free(&registry.by_name);
  ARRAY_EACH (parameter, registry.of_shaders)
    if (!(*parameter)->holders) parameter_free(*parameter);
  ARRAY_FREE(registry.of_shaders);
}
ROOT_STATE(registry, LIFETIME_FILES, release)

typedef struct {
  Script script, former;
  Parameters of_shaders;
  Tuning tuning;
  bool last_run_failed, is_on_trial;
  size_t bytes;
} RegistryCopy;

static Script copy_script(const Script *version) {
  Script copy = {.parameters = parameters_copy(&version->parameters), .run = version->run};
  ARRAY_EACH (file, version->files) {
    *map_slot(&copy.by_path, key_of(file->path)) = (int)copy.files.count;
    ARRAY_PUSH(copy.files, (ScriptFile){string_copy(file->path), file->hash});
  }
  return copy;
}

static size_t copy_cost(void) {
  enum { USUAL_TEXT_BYTES = 256 };
  return sizeof(RegistryCopy) + (registry.script.parameters.count + registry.of_shaders.count) *
                                    (sizeof(Parameter) + USUAL_TEXT_BYTES);
}

static void *copy_registry(void) {
  RegistryCopy copy = {copy_script(&registry.script),
                       copy_script(&registry.former),
                       parameters_copy(&registry.of_shaders),
                       registry.tuning,
                       registry.last_run_failed,
                       registry.is_on_trial,
                       copy_cost()};
  registry.copied_bytes += copy.bytes;
  return memory_copy(&copy, sizeof copy);
}

// The shaders have their old code back by now, and hold parameters for it, which may be new ones.
static void restore_shader_parameter(Parameter *parameter, const Parameters *saved) {
  const Parameter *was = NULL;
  ARRAY_EACH (each, *saved)
    if (parameter_is_namesake(*each, parameter->declared.name, parameter->real_path) &&
        parameter_same_default(&(*each)->declared, &parameter->declared) &&
        (!was || (*each)->declared.line == parameter->declared.line))
      was = *each;
  parameter->is_edited = false;
  parameter->is_listed = was && was->is_listed;
  if (!was) return;
  bool moves = !parameter_values_equal(parameter->value, was->value, was->declared.count);
  parameter_take_value(parameter, was->value, was->is_tuned);
  parameter->read_by_top_level = was->read_by_top_level;
  parameter->run = was->run;
  parameter->order = was->order;
  if (moves && parameter->on_change) parameter->on_change(parameter);
}

static void restore_registry(const void *saved) {
  const RegistryCopy *copy = saved;
  free_script(&registry.script);
  free_script(&registry.former);
  registry.script = copy_script(&copy->script);
  registry.former = copy_script(&copy->former);
  index_names();
  ARRAY_EACH (parameter, registry.script.parameters) (*parameter)->is_edited = false;
  ARRAY_EACH (parameter, registry.of_shaders) restore_shader_parameter(*parameter, &copy->of_shaders);
  registry.tuning = copy->tuning;
  registry.last_run_failed = copy->last_run_failed;
  registry.is_on_trial = copy->is_on_trial;
}

static void free_copy(void *saved) {
  RegistryCopy *copy = saved;
  free_script(&copy->script);
  free_script(&copy->former);
  ARRAY_EACH (parameter, copy->of_shaders) parameter_free(*parameter);
  ARRAY_FREE(copy->of_shaders);
  registry.copied_bytes -= copy->bytes;
  free(copy);
}

static size_t copied_bytes(void) { return registry.copied_bytes; }

static const Rewinder REGISTRY_REWINDER = {.copy = copy_registry,
                                           .restore = restore_registry,
                                           .free = free_copy,
                                           .bytes = copied_bytes,
                                           .cost = copy_cost,
                                           .is_shown = true};
ROOT_REWOUND_BY(REGISTRY_REWINDER)
