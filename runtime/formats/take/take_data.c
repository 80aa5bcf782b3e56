#include "formats/take/take_data.h"

#include "base/text.h"

ParameterTrack track_copy(const ParameterTrack *track) {
  ParameterTrack copy = *track;
  copy.name = string_copy(track->name);
  copy.file = string_copy(track->file);
  memset(&copy.keys, 0, sizeof copy.keys);
  ARRAY_EACH (key, track->keys)
    ARRAY_PUSH(copy.keys, (Keyframe){key->frame, key->value ? string_copy(key->value) : NULL, key->line});
  return copy;
}

void track_free(ParameterTrack *track) {
  ARRAY_EACH (key, track->keys) free(key->value);
  ARRAY_FREE(track->keys);
  free(track->name);
  free(track->file);
}

static void tracks_free(ParameterTracks *tracks) {
  ARRAY_EACH (track, *tracks) track_free(track);
  ARRAY_FREE(*tracks);
}

void take_free(Take *take) {
  free(take->sketch.name);
  ARRAY_EACH (setting, take->settings) free(setting->assignment);
  ARRAY_FREE(take->settings);
  tracks_free(&take->tracks);
  reading_log_free(&take->readings);
  take_frames_free(&take->frames);
  *take = (Take){0};
}

uint64_t take_hash(uint64_t hash, const char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
  return hash;
}

typedef struct {
  const char *rest;
  uint64_t begun[2]; // the hashes of the last word, and of the last two
  int words;
} Phrases;

static bool next_mark(Phrases *phrases, uint32_t *mark) {
  do {
    const char *word = phrases->rest;
    while (*word && !character_is_in_word(*word)) word++;
    if (!*word) return false;
    phrases->rest = string_skip_word(word);
    size_t length = (size_t)(phrases->rest - word);
    *mark = (uint32_t)take_hash(phrases->begun[1], word, length);
    phrases->begun[1] = take_hash(phrases->begun[0], word, length);
    phrases->begun[0] = take_hash(TAKE_HASH_START, word, length);
  } while (phrases->words < 2 && ++phrases->words);
  return true;
}

void signature_sample(Signature *signature, const char *source) {
  uint32_t *marks = signature->marks, mark;
  int count = 0;
  for (Phrases phrases = {.rest = source}; next_mark(&phrases, &mark);) {
    int place = count;
    while (place > 0 && marks[place - 1] > mark) place--;
    if (place == TAKE_MAX_MARKS || (place > 0 && marks[place - 1] == mark)) continue;
    count += count < TAKE_MAX_MARKS;
    memmove(marks + place + 1, marks + place, (size_t)(count - 1 - place) * sizeof mark);
    marks[place] = mark;
  }
  signature->mark_count = count;
}

bool signature_resembles(const Signature *signature, const char *source) {
  uint32_t mark, found = 0;
  for (Phrases phrases = {.rest = source}; next_mark(&phrases, &mark);)
    for (int i = 0; i < signature->mark_count; i++) found |= (uint32_t)(signature->marks[i] == mark) << i;
  return found && 2 * __builtin_popcount(found) >= signature->mark_count;
}
