#include "sound/playing.h"

#include "base/root.h"
#include "render/frame.h"

// A voice's samples are looked up when it is used, since a reload replaces them.
typedef struct {
  bool is_on;
  Voice voice;
} Wish;

typedef struct {
  Sound *sound;
  bool is_sustained;
  Wish now, asked, asked_before; // the last two are the top levels'
} Entry;

typedef ARRAY(Entry) Entries;

static struct {
  Entries entries;
  Voices heard;
  bool is_in_top_level;
} playing;

static void let_go(void) {
  ARRAY_EACH (entry, playing.entries) object_drop(entry->sound);
  ARRAY_FREE(playing.entries);
}

static void release(void) {
  let_go();
  ARRAY_FREE(playing.heard);
}
ROOT_STATE(playing, LIFETIME_RUN, release)

static void *copy_entries(void) {
  Entries copy = {0};
  ARRAY_EACH (entry, playing.entries) ARRAY_PUSH(copy, *entry);
  return memory_copy(&copy, sizeof copy);
}

static void restore_entries(const void *copy) {
  let_go();
  ARRAY_EACH (entry, *(const Entries *)copy) {
    ARRAY_PUSH(playing.entries, *entry);
    object_retain(entry->sound);
  }
}

static void free_entries(void *copy) {
  ARRAY_FREE(*(Entries *)copy);
  free(copy);
}

static const Rewinder REWINDER = {.copy = copy_entries, .restore = restore_entries, .free = free_entries};
ROOT_REWOUND_BY(REWINDER)

static Entry *find(const Sound *sound, bool is_sustained) {
  ARRAY_EACH (entry, playing.entries)
    if (entry->sound == sound && entry->is_sustained == is_sustained) return entry;
  return NULL;
}

static Entry *find_or_add(Sound *sound, bool is_sustained) {
  if (!find(sound, is_sustained))
    ARRAY_PUSH(playing.entries, (Entry){.sound = object_retain(sound), .is_sustained = is_sustained});
  return find(sound, is_sustained);
}

static Voice voice_of(const Entry *entry, const Wish *wish) {
  Voice voice = wish->voice;
  voice.samples = wish->is_on ? entry->sound->samples : NULL;
  return voice;
}

// A sound that only a video plays can still be analysed.
Voice playing_voice(const Sound *sound) {
  const Entry *entry = find(sound, false);
  if (playing.is_in_top_level) return entry ? voice_of(entry, &entry->asked) : (Voice){0};
  if (!entry || !entry->now.is_on) entry = find(sound, true);
  return entry ? voice_of(entry, &entry->now) : (Voice){0};
}

void playing_set_voice(Sound *sound, Voice voice) {
  Entry *entry = find_or_add(sound, false);
  *(playing.is_in_top_level ? &entry->asked : &entry->now) = (Wish){voice.samples != NULL, voice};
}

void playing_set_volume(const Sound *sound, float volume) {
  Entry *entry = find(sound, false);
  if (entry) (playing.is_in_top_level ? &entry->asked : &entry->now)->voice.volume = volume;
}

void playing_sustain(Sound *sound, Voice voice) { find_or_add(sound, true)->now = (Wish){true, voice}; }

// Its analysis takes a second to die away.
static bool is_spent(const Entry *entry) {
  if (entry->is_sustained || entry->sound->object.references == 1) return true;
  Voice voice = voice_of(entry, &entry->now);
  int64_t past = samples_in(frame_now()->time - 2);
  return !entry->asked.is_on && (!voice.samples || (past >= voice.start && voice_position(&voice, past) < 0));
}

void playing_begin_frame(void) {
  for (size_t i = playing.entries.count; i-- > 0;) {
    if (!is_spent(&playing.entries.items[i])) continue;
    object_drop(playing.entries.items[i].sound);
    ARRAY_REMOVE(playing.entries, i);
  }
}

void playing_begin_top_level(void) {
  playing.is_in_top_level = true;
  ARRAY_EACH (entry, playing.entries) {
    entry->asked_before = entry->asked;
    entry->asked = (Wish){0};
  }
}

void playing_end_top_level(bool good) {
  playing.is_in_top_level = false;
  ARRAY_EACH (entry, playing.entries) {
    if (!good) entry->asked = entry->asked_before;
    Voice asked = voice_of(entry, &entry->asked), before = voice_of(entry, &entry->asked_before);
    if (voice_identity(&asked) != voice_identity(&before))
      entry->now = entry->asked;
    else if (asked.volume != before.volume)
      entry->now.voice.volume = asked.volume;
  }
}

const Voices *playing_voices(void) {
  playing.heard.count = 0;
  ARRAY_EACH (entry, playing.entries) {
    Voice voice = voice_of(entry, &entry->now);
    if (voice.samples && voice.volume > 0 &&
        voice_position(&voice,
                       samples_in(fmax(frame_now()->time - 0.2, (double)voice.start / SAMPLE_RATE))) >= 0)
      ARRAY_PUSH(playing.heard, voice);
  }
  return &playing.heard;
}
