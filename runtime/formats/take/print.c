#include "base/words.h"
#include "formats/take/fields.h"
#include "formats/take/take_text.h"
#include "formats/take/words.h"

#include <inttypes.h>

static void add_word(Text *text, const char *prefix, const char *string) {
  text_add(text, prefix);
  take_add_escaped(text, string, "");
}

static void add_field(Text *text, const Field *field, const void *value) {
  text_addf(text, " %s=", field->name);
  if (field->kind == FIELD_TEXT) take_add_escaped(text, value, "");
  for (int i = 0, written = 0; field->kind != FIELD_TEXT && i < field->count; i++) {
    if (field->kind == FIELD_BUTTONS && !((const bool *)value)[i]) continue;
    if (written++) text_add(text, ",");
    if (field->kind == FIELD_BUTTONS)
      take_add_escaped(text, field->buttons[i], ",");
    else
      take_add_number(text, field->kind == FIELD_FLAG ? *(const bool *)value : ((const double *)value)[i]);
  }
}

// Returns a bit for each of TAKE_USES that the line needs.
static unsigned add_fields(Text *text, const char *keyword, const TakeFrame *before, const TakeFrame *now) {
  text_add(text, keyword);
  TakeFrame implied = *now;
  unsigned uses = 0;
  for (const Field *field = FRAME_FIELDS; field->name; field++) {
    const char *value = (const char *)now + field->offset;
    field_imply(field, before, &implied);
    if (memcmp(value, (char *)&implied + field->offset, field_size(field)) == 0) continue;
    add_field(text, field, value);
    if (field->use) uses |= 1U << words_find(TAKE_USES, field->use);
    memcpy((char *)&implied + field->offset, value, field_size(field));
  }
  text_add(text, "\n");
  return uses;
}

static void add_track(Text *text, const ParameterTrack *track) {
  add_word(text, "parameter ", track->name);
  text_addf(text, " %d", track->known_by);
  if (*track->file) {
    add_word(text, " ", track->file);
    text_addf(text, " %d", track->namesake);
  }
  text_add(text, "\n");
  ARRAY_EACH (key, track->keys) {
    text_addf(text, "%s %d", key->value ? "tune" : "reset", key->frame);
    if (key->value && *key->value) add_word(text, " ", key->value);
    text_add(text, "\n");
  }
}

static void add_readings(Text *text, const ReadingLog *log) {
  Reading reading;
  ARRAY_EACH (track, log->tracks) {
    if (track->keys.count == 0) continue;
    text_add(text, READING_KIND_NAMES[track->kind]);
    add_word(text, *track->name ? " " : "", track->name);
    text_add(text, "\n");
    ARRAY_EACH (key, track->keys)
      if (text->length <= TAKE_MAX_BYTES && reading_log_get(log, track, key->frame, &reading))
        text_addf(text, "at %d%s%s\n", key->frame, *reading.text ? " " : "", reading.text);
  }
}

static void add_head(Text *text, const Take *take, unsigned uses) {
  text_addf(text, "luster take %d\n", TAKE_VERSION);
  ARRAY_EACH (track, take->readings.tracks)
    if (track->keys.count) uses |= 1U << words_find(TAKE_USES, READING_KIND_NAMES[track->kind]);
  for (int i = 0; TAKE_USES[i]; i++)
    if (uses >> i & 1) text_addf(text, "uses %s\n", TAKE_USES[i]);
  add_word(text, "sketch ", take->sketch.name);
  for (int i = 0; i < take->sketch.mark_count; i++) text_addf(text, " %08" PRIx32, take->sketch.marks[i]);
  text_addf(text, "\nseed %lld\n", take->seed);
  if (take->width) text_addf(text, "size %d %d\n", take->width, take->height);
  if (take->samples) text_addf(text, "samples %d\n", take->samples);
  if (take->fps > 0) {
    text_add(text, "fps ");
    take_add_number(text, take->fps);
    text_add(text, "\n");
  }
  ARRAY_EACH (setting, take->settings) {
    add_word(text, "set ", setting->assignment);
    text_add(text, "\n");
  }
  ARRAY_EACH (track, take->tracks) add_track(text, track);
  add_readings(text, &take->readings);
}

bool take_print(Take *take, Text *text, Error *error) {
  if (take->frames.count > TAKE_MAX_FRAMES)
    return error_set(error, "a take holds at most %d frames, not %d", TAKE_MAX_FRAMES, take->frames.count);
  if (take->tracks.count + take->settings.count > TAKE_MAX_PARAMETERS)
    return error_set(error, "a take holds at most %d parameters", TAKE_MAX_PARAMETERS);
  Text frames = {0};
  unsigned uses = add_fields(&frames, "start", &(TakeFrame){0}, &take->start);
  TakeFrame before = take->start;
  for (int i = 0; i < take->frames.count && frames.length <= TAKE_MAX_BYTES; i++) {
    const TakeFrame *now = take_frames_get(&take->frames, i);
    uses |= add_fields(&frames, "frame", &before, now);
    before = *now;
  }
  add_head(text, take, uses);
  text_append(text, frames.chars, frames.length);
  free(frames.chars);
  text_addf(text, "end %d %016" PRIx64 "\n", take->frames.count,
            take_hash(TAKE_HASH_START, text->chars, text->length));
  return text->length <= TAKE_MAX_BYTES ||
         error_set(error, "the take is too large: the limit is %d MiB", TAKE_MAX_BYTES >> 20);
}
