#include "sound/playing.h"

#include "base/root.h"
#include "render/frame.h"

// What a sketch has asked of a sound. A voice's samples are looked up when it is used, since a reload
// replaces them.
typedef struct {
  enum { WISH_NONE, WISH_PLAY, WISH_STOP } kind;
  bool sets_volume;
  Voice voice;
} Wish;

typedef struct {
  Sound *sound;
  Wish now, asked, asked_before; // the last two are the top levels'
  bool is_sustained;
  Voice sustained; // plays where the sketch has no wish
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

static Entry *find(const Sound *sound) {
  ARRAY_EACH (entry, playing.entries)
    if (entry->sound == sound) return entry;
  return NULL;
}

static Entry *find_or_add(Sound *sound) {
  if (!find(sound)) ARRAY_PUSH(playing.entries, (Entry){.sound = object_retain(sound)});
  return find(sound);
}

static Wish *wish_of(Entry *entry) { return playing.is_in_top_level ? &entry->asked : &entry->now; }

static Voice voice_of(const Entry *entry, const Wish *wish) {
  bool is_sustained = wish->kind == WISH_NONE && entry->is_sustained && !playing.is_in_top_level;
  Voice voice = is_sustained ? entry->sustained : wish->voice;
  voice.samples = is_sustained || wish->kind == WISH_PLAY ? entry->sound->samples : NULL;
  if (wish->sets_volume) voice.volume = wish->voice.volume;
  return voice;
}

Voice playing_voice(const Sound *sound) {
  Entry *entry = find(sound);
  return entry ? voice_of(entry, wish_of(entry)) : (Voice){0};
}

void playing_set_voice(Sound *sound, Voice voice) {
  *wish_of(find_or_add(sound)) = (Wish){voice.samples ? WISH_PLAY : WISH_STOP, true, voice};
}

void playing_set_volume(Sound *sound, float volume) {
  Wish *wish = wish_of(find_or_add(sound));
  wish->sets_volume = true;
  wish->voice.volume = volume;
}

void playing_sustain(Sound *sound, Voice voice) {
  Entry *entry = find_or_add(sound);
  if (!entry->is_sustained) entry->sustained = voice;
  entry->is_sustained = true;
}

Voice playing_sustained(const Sound *sound) {
  const Entry *entry = find(sound);
  return entry && entry->is_sustained ? voice_of(entry, &(Wish){0}) : sound_looping(sound);
}

static bool was_over(const Voice *voice, double seconds_ago) {
  int64_t then = samples_in(frame_now()->time - seconds_ago);
  return !voice->samples || (then >= voice->start && voice_position(voice, then, false) < 0);
}

// Its analysis takes a second to die away.
static bool is_spent(const Entry *entry) {
  Voice voice = voice_of(entry, &entry->now);
  return entry->sound->object.references == 1 ||
         (!entry->is_sustained && !entry->asked.sets_volume && was_over(&voice, 2));
}

void playing_begin_frame(void) {
  for (size_t i = playing.entries.count; i-- > 0;) {
    Entry *entry = &playing.entries.items[i];
    bool goes = is_spent(entry);
    entry->is_sustained = false;
    if (!goes) continue;
    object_drop(entry->sound);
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
  ARRAY_EACH (entry, playing.entries) {
    if (!good) entry->asked = entry->asked_before;
    const Wish *asked = &entry->asked, *before = &entry->asked_before;
    Voice voices[] = {voice_of(entry, asked), voice_of(entry, before)};
    if (asked->kind != before->kind || voice_identity(&voices[0]) != voice_identity(&voices[1])) {
      entry->now = *asked;
    } else if (asked->sets_volume != before->sets_volume || asked->voice.volume != before->voice.volume) {
      entry->now.sets_volume = true;
      entry->now.voice.volume = asked->sets_volume ? asked->voice.volume : 1;
    }
  }
  playing.is_in_top_level = false;
}

// A speaker may be a little behind the sketch.
const Voices *playing_voices(void) {
  playing.heard.count = 0;
  ARRAY_EACH (entry, playing.entries) {
    Voice voice = voice_of(entry, &entry->now);
    if (voice.volume > 0 && !was_over(&voice, 0.2)) ARRAY_PUSH(playing.heard, voice);
  }
  return &playing.heard;
}
