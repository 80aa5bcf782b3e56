// The values that a person can tune: those of `param` calls, annotated uniforms and shaders' inputs. The
// registry owns them; a pointer that is not held is good until the sketch next runs or reloads.
#pragma once

#include "tuning/parameter.h"

// Those to show, sorted. The caller frees the array.
Parameters parameters_list(void);
// Whether any is the user's own and theirs to move, which is when the panel is worth opening.
bool parameters_any(void);
// Whether any of the script's differs from its default.
bool parameters_any_changed(void);
// Whether any file has bound a slider to a knob.
bool parameters_have_knobs(void);

void parameter_set(Parameter *parameter, const double value[4]);
void parameter_reset(Parameter *parameter);
// For the automation: gives it a value that is no news.
void parameter_follow(Parameter *parameter, const double value[4], bool is_tuned);
// Reports each that a save has given another default, once.
void parameters_take_edited(void (*report)(const Parameter *parameter));
// Listed or not.
const Parameters *parameters_of_shaders(void);
// What --set gives it, or NULL.
const Setting *parameter_setting(const EffectParameter *declared);
// Its file now has the value as its default, to the digits written.
void parameter_note_saved(Parameter *parameter);
// What --set calls it, such as `speed` or `blur.radius`. The caller frees it.
char *parameter_setting_name(const EffectParameter *declared);
// The same, but FILE:NAME for a shader's, whose namesakes in other files it does not name.
char *parameter_full_name(const EffectParameter *declared);
// Sets every listed parameter that `NAME=VALUE` names. One that takes whole numbers refuses others, unless it
// `rounds`.
bool parameters_assign(const char *assignment, bool rounds, Error *error);

typedef enum { TUNED_NOTHING, TUNED_FRAME, TUNED_TOP_LEVEL } Tuning;
// What must run again for the values that have been set since the last call.
Tuning parameters_take_tuning(void);
// Prints those that were tuned by hand and not saved, which are about to be lost.
void parameters_report_unsaved(void);
// Whether leaving now would lose a tuned value.
bool parameters_any_unsaved(void);

// For a shader: shares the parameter with every other that has the same declaration.
Parameter *parameter_hold(const EffectParameter *declared, uint64_t file_hash);
void parameter_let_go(Parameter *parameter);
// Lists it, as one that the running code has a use for, and perhaps reads now.
void parameter_see(Parameter *parameter, bool reads);

// For a script, whose parameters are known by name alone. NULL where there is none.
Parameter *parameter_find(const char *name);
// Adds one or, for another run or a default that is computed, brings it up to date. NULL past the limit.
Parameter *parameter_declare(const EffectParameter *declared, Error *error);
// Whether the running code has declared it.
bool parameter_is_current(const Parameter *parameter);

// A Lua file as the running code was read from it.
typedef struct {
  char *path;
  uint64_t hash; // watch_hash
} ScriptFile;

void parameters_note_script(const char *path, uint64_t hash);
// Counting from 0; NULL past the last.
const ScriptFile *parameters_script(size_t index);

typedef enum {
  RUN_UNDONE,    // the code before it runs on, with the parameters that it had
  RUN_ABANDONED, // it failed, and there is no such code
  RUN_REPEATED,  // the same code, for a tuned value
  RUN_REPLACED,  // what it neither used nor spells out goes away
} RunOutcome;

// These bracket a run of the top level and its trial frame.
void parameters_begin_run(void);
void parameters_end_run(RunOutcome outcome);
bool parameters_last_run_failed(void);
