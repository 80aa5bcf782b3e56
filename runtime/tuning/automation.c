#include "tuning/automation.h"

#include "base/path.h"
#include "base/root.h"
#include "formats/take/words.h"

#include <limits.h>

// A keyframe at this frame waits for automation_record to place it.
enum { UNPLACED = INT_MAX };

typedef struct {
  ParameterTrack track;
  double defaults[4]; // the newest that its parameter is known to have had
  bool has_defaults, has_complained;
  ControlKind control;
} Lane;

static struct {
  ARRAY(Lane) lanes;
  int frame;
  bool has_unplaced;
  unsigned tunings;
  ARRAY(Error) mismatches;
} automation;

static void release(void) {
  ARRAY_EACH (lane, automation.lanes) track_free(&lane->track);
  ARRAY_FREE(automation.lanes);
  ARRAY_FREE(automation.mismatches);
}
ROOT_STATE(automation, LIFETIME_FILES, release)

// The folder is left out, so that a sketch can be moved.
static const char *file_of(const Parameter *parameter) {
  return parameter->declared.syntax == SYNTAX_LUA ? "" : path_name(parameter->declared.file);
}

static int namesakes_before(const Parameter *parameter) {
  int count = 0;
  if (*file_of(parameter))
    ARRAY_EACH (each, *parameters_of_shaders()) {
      const Parameter *other = *each;
      if (!other->holders || strcmp(other->declared.name, parameter->declared.name) != 0 ||
          strcmp(file_of(other), file_of(parameter)) != 0)
        continue;
      int by_folder = strcmp(other->real_path, parameter->real_path);
      count +=
          other->is_listed && (by_folder < 0 || (by_folder == 0 && other->file_hash == parameter->file_hash &&
                                                 other->declared.line < parameter->declared.line));
    }
  return count;
}

static bool is_for(const ParameterTrack *track, const Parameter *parameter) {
  return strcmp(track->name, parameter->declared.name) == 0 && strcmp(track->file, file_of(parameter)) == 0 &&
         track->namesake == namesakes_before(parameter);
}

static Lane *lane_for(const Parameter *parameter) {
  ARRAY_EACH (lane, automation.lanes)
    if (is_for(&lane->track, parameter)) return lane;
  return NULL;
}

// NULL before the first.
static const Keyframe *key_at(const ParameterTrack *track, int frame) {
  size_t low = 0, high = track->keys.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (track->keys.items[middle].frame <= frame)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &track->keys.items[low - 1] : NULL;
}

static void cut(ParameterTrack *track, int frame) {
  while (track->keys.count && ARRAY_LAST(track->keys).frame >= frame) {
    free(ARRAY_LAST(track->keys).value);
    track->keys.count--;
  }
}

static void move_last_key(ParameterTrack *track, int frame) {
  Keyframe key = track->keys.items[--track->keys.count];
  cut(track, key.frame = frame);
  ARRAY_PUSH(track->keys, key);
}

static bool ends_by_hand(const ParameterTrack *track) {
  return track->keys.count && !ARRAY_LAST(track->keys).line;
}

static char *spell(const Parameter *parameter) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->has_text_items) return string_copy(declared->labels.items[(size_t)parameter->value[0]]);
  Text text = {0};
  for (int i = 0; i < declared->count; i++) {
    if (i) text_add(&text, ",");
    take_add_number(&text, parameter->value[i]);
  }
  return text.chars;
}

static bool read_value(const char *text, const Parameter *parameter, double value[4], Error *error) {
  memcpy(value, parameter->declared.defaults, sizeof parameter->value);
  if (!text) return true;
  Setting setting = setting_of_text(text);
  return setting_read(&setting, &parameter->declared, value, error);
}

static void note_defaults(Lane *lane, const Parameter *parameter) {
  lane->control = parameter->declared.control;
  memcpy(lane->defaults, parameter->declared.defaults, sizeof lane->defaults);
  lane->has_defaults = true;
}

// What --set gave it holds until its first change.
static Lane *add_lane(const Parameter *parameter) {
  ParameterTrack track = {.name = string_copy(parameter->declared.name),
                          .file = string_copy(file_of(parameter)),
                          .namesake = namesakes_before(parameter)};
  const Setting *setting = parameter_setting(&parameter->declared);
  double value[4];
  Error ignored;
  if (setting && read_value(setting->text, parameter, value, &ignored))
    ARRAY_PUSH(track.keys, (Keyframe){0, string_copy(setting->text), 0});
  ARRAY_PUSH(automation.lanes, (Lane){.track = track});
  return &ARRAY_LAST(automation.lanes);
}

void automation_note_tuned(const Parameter *parameter) {
  Lane *lane = lane_for(parameter);
  if (!lane && !parameter->is_tuned && !parameter_setting(&parameter->declared)) return;
  if (!lane) lane = add_lane(parameter);
  cut(&lane->track, UNPLACED);
  ARRAY_PUSH(lane->track.keys, (Keyframe){UNPLACED, parameter->is_tuned ? spell(parameter) : NULL, 0});
  note_defaults(lane, parameter);
  automation.has_unplaced = true;
  automation.tunings++;
}

unsigned automation_tunings(void) { return automation.tunings; }

void automation_note_set(const Parameter *parameter) {
  ARRAY_EACH (lane, automation.lanes) // a take's own may be for this shader under an old name
    if (lane->track.line && strcmp(lane->track.name, parameter->declared.name) == 0) return;
  if (!lane_for(parameter)) note_defaults(add_lane(parameter), parameter);
}

void automation_note_saved(const Parameter *parameter) {
  Lane *lane = lane_for(parameter);
  if (lane && !*lane->track.file) note_defaults(lane, parameter);
}

bool automation_knows_default(const Parameter *parameter) {
  const Lane *lane = lane_for(parameter);
  size_t size = (size_t)parameter->declared.count * sizeof(double);
  return lane && lane->has_defaults && lane->control == parameter->declared.control &&
         memcmp(lane->defaults, parameter->declared.defaults, size) == 0;
}

// A new default wins over the tuning.
static void note_edited(const Parameter *parameter) {
  Lane *lane = lane_for(parameter);
  const Keyframe *key = lane ? key_at(&lane->track, automation.frame) : NULL;
  if (!lane || (key && key->value))
    automation_note_tuned(parameter);
  else
    note_defaults(lane, parameter);
}

static void place_keys(int from) {
  if (!automation.has_unplaced) return;
  automation.has_unplaced = false;
  ARRAY_EACH (lane, automation.lanes) {
    ParameterTrack *track = &lane->track;
    if (!track->keys.count || ARRAY_LAST(track->keys).frame != UNPLACED) continue;
    move_last_key(track, from);
  }
}

// An edit is heard of only once its save has passed its first frame.
void automation_record(int from) {
  place_keys(from);
  parameters_take_edited(note_edited);
  place_keys(from < automation.frame ? from : automation.frame);
}

#define COMPLAIN(lane, line, ...)                                                                            \
  do {                                                                                                       \
    if (!(lane)->has_complained && (line)) {                                                                 \
      ARRAY_PUSH(automation.mismatches, (Error){0});                                                         \
      error_at(&ARRAY_LAST(automation.mismatches), "", line, __VA_ARGS__);                                   \
      (lane)->has_complained = true;                                                                         \
    }                                                                                                        \
  } while (0)

static bool value_now(Lane *lane, const Parameter *parameter, double value[4], bool *is_tuned) {
  const Keyframe *key = key_at(&lane->track, automation.frame);
  *is_tuned = key && key->value;
  Error error;
  if (read_value(key ? key->value : NULL, parameter, value, &error) || !key) return true;
  COMPLAIN(lane, key->line,
           "the take sets '%.200s' to %.200s, which no longer fits: %s (--set overrides the take)",
           lane->track.name, key->value, error.message);
  return false;
}

static bool play_on(Lane *lane, Parameter *parameter) {
  double value[4];
  bool is_tuned;
  if (value_now(lane, parameter, value, &is_tuned)) parameter_follow(parameter, value, is_tuned);
  int *known_by = &lane->track.known_by;
  if (parameter_is_current(parameter) && automation.frame > 0 && (!*known_by || automation.frame < *known_by))
    *known_by = automation.frame;
  return parameter->is_listed;
}

// Where its shader has been renamed, the track passes to the one of the same name that has none.
static void follow_renaming(Lane *lane) {
  const Parameter *heir = NULL;
  ARRAY_EACH (each, *parameters_of_shaders()) {
    const EffectParameter *declared = &(*each)->declared;
    if (declared->syntax == SYNTAX_BUILT_IN || strcmp(declared->name, lane->track.name) != 0) continue;
    if (heir || lane_for(*each)) return;
    heir = *each;
  }
  if (!heir) return;
  free(lane->track.file);
  lane->track.file = string_copy(file_of(heir));
  lane->track.namesake = 0;
}

static bool play_on_shaders(Lane *lane) {
  bool found = false;
  ARRAY_EACH (each, *parameters_of_shaders())
    if (is_for(&lane->track, *each)) found |= play_on(lane, *each) && (*each)->holders;
  return found;
}

static void play(Lane *lane) {
  ParameterTrack *track = &lane->track;
  bool is_due = track->known_by && automation.frame >= track->known_by, found;
  if (*track->file) {
    found = play_on_shaders(lane);
    // A sketch may yet load the shader itself.
    if (!found && track->line && (is_due || !parameters_script(0))) {
      follow_renaming(lane);
      found = play_on_shaders(lane);
    }
  } else {
    Parameter *parameter = parameter_find(track->name);
    found = parameter && play_on(lane, parameter);
  }
  if (found || !is_due) return;
  if (automation.frame == track->known_by)
    COMPLAIN(lane, track->line,
             "the take sets '%.200s', but there is no such parameter any more (play past here live and save "
             "the take again, to accept that)",
             track->name);
  track->known_by = 0;
}

void automation_play(int frame) {
  automation.frame = frame;
  ARRAY_EACH (lane, automation.lanes) play(lane);
}

bool automation_start_value(const Parameter *parameter, double value[4], bool *is_tuned) {
  Lane *lane = lane_for(parameter);
  return lane && value_now(lane, parameter, value, is_tuned);
}

bool automation_last_value(const Parameter *parameter, double value[4]) {
  const Lane *lane = lane_for(parameter);
  Error ignored;
  return lane && ends_by_hand(&lane->track) &&
         read_value(ARRAY_LAST(lane->track.keys).value, parameter, value, &ignored);
}

void automation_truncate(int frame) {
  ARRAY_EACH (lane, automation.lanes) {
    ParameterTrack *track = &lane->track;
    if (!ends_by_hand(track))
      cut(track, frame + 1);
    else if (ARRAY_LAST(track->keys).frame > frame)
      move_last_key(track, frame);
    if (track->known_by > frame) track->known_by = 0;
  }
}

static bool is_same_parameter(const ParameterTrack *a, const ParameterTrack *b) {
  return strcmp(a->name, b->name) == 0 && strcmp(a->file, b->file) == 0 && a->namesake == b->namesake;
}

void automation_restart(const ParameterTracks *played) {
  automation_record(0);
  for (size_t i = automation.lanes.count; i-- > 0;) {
    ParameterTrack *track = &automation.lanes.items[i].track;
    if (ends_by_hand(track)) {
      move_last_key(track, 0);
      track->known_by = track->line = 0;
    } else {
      track_free(track);
      ARRAY_REMOVE(automation.lanes, i);
    }
  }
  size_t kept = automation.lanes.count;
  ARRAY_EACH (track, *played) {
    size_t i = 0;
    while (i < kept && !is_same_parameter(&automation.lanes.items[i].track, track)) i++;
    if (i == kept) ARRAY_PUSH(automation.lanes, (Lane){.track = track_copy(track)});
  }
}

ParameterTracks automation_copy(void) {
  ParameterTracks tracks = {0};
  ARRAY_EACH (lane, automation.lanes)
    if (lane->track.keys.count) ARRAY_PUSH(tracks, track_copy(&lane->track));
  return tracks;
}

bool automation_take_mismatch(Error *error) {
  if (automation.mismatches.count == 0) return false;
  *error = automation.mismatches.items[0];
  ARRAY_REMOVE(automation.mismatches, 0);
  return true;
}
