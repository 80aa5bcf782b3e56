#include "assets/media.h"
#include "assets/sounds.h"
#include "assets/streams.h"
#include "check/check.h"
#include "host/sources.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/option_table.h"
#include "os/budget.h"
#include "session/app.h"
#include "sound/playing.h"
#include "sound/speaker.h"

enum { USUAL_BANDS = 32, MAX_BANDS = 4096, USUAL_SAMPLES = 512, MAX_VOLUME = 16 };

static const double LATEST = 1e7;

static int push_sound(lua_State *L, SoundOrigin origin, const char *name) {
  Error error;
  Handle *box = box_push(L, &SOUND_TYPE);
  BOX_LOAD(L, box, load_sound(origin, name, &error));
  return box_finish_asset(L, box, &error);
}

// The speaker opens meanwhile, so that the first key which plays it holds up no frame.
static int l_load_sound(lua_State *L) {
  args_at_most(L, 1);
  push_sound(L, SOUND_OF_FILE, arg_path(L, 1));
  if (media_options()->opens_devices && app_has_window()) speaker_prepare();
  return 1;
}

static int l_microphone(lua_State *L) {
  args_at_most(L, 1);
  check_input();
  return push_sound(L, SOUND_OF_MICROPHONE, lua_isnoneornil(L, 1) ? "" : arg_string(L, 1));
}

static Sound *arg_recording(lua_State *L) {
  Sound *sound = arg_object(L, 1, &SOUND_TYPE);
  if (sound->origin == SOUND_OF_MICROPHONE)
    raise_argument(L, 1, "a microphone is only listened to, and cannot be played");
  return sound;
}

static int l_play(lua_State *L) {
  typedef struct {
    double from;
    float volume;
    bool loop;
  } PlayOptions;
  static const Option OPTIONS[] = {
      {"from", OPTION_DOUBLE, offsetof(PlayOptions, from), NULL, 0, LATEST},
      {"volume", OPTION_NUMBER, offsetof(PlayOptions, volume), NULL, 0, MAX_VOLUME},
      {"loop", OPTION_BOOLEAN, offsetof(PlayOptions, loop), NULL, 0, 0},
      {0}};
  args_at_most(L, 2);
  Sound *sound = arg_recording(L);
  PlayOptions options = {.volume = 1};
  arg_options(L, 2, OPTIONS, &options);
  playing_set_voice(sound, (Voice){sound->samples, samples_in(frame_now()->time), samples_in(options.from), 0,
                                   options.loop, options.volume});
  return 0;
}

static int l_stop(lua_State *L) {
  args_at_most(L, 1);
  playing_set_voice(arg_recording(L), (Voice){0});
  return 0;
}

static int l_set_volume(lua_State *L) {
  args_at_most(L, 2);
  playing_set_volume(arg_recording(L), (float)arg_between(L, 2, 0, MAX_VOLUME));
  return 0;
}

static int l_duration(lua_State *L) {
  args_at_most(L, 1);
  const Sound *sound = arg_object(L, 1, &SOUND_TYPE);
  object_note_read(sound);
  budget_pause(PAUSE_LOAD, 1);
  double seconds = sound_duration(sound);
  budget_resume(PAUSE_LOAD, true);
  lua_pushnumber(L, seconds);
  return 1;
}

static int l_position(lua_State *L) {
  args_at_most(L, 1);
  Voice voice = playing_voice(arg_object(L, 1, &SOUND_TYPE));
  budget_pause(PAUSE_LOAD, 1);
  int64_t position = voice_position(&voice, samples_in(frame_now()->time), true);
  budget_resume(PAUSE_LOAD, true);
  if (position < 0)
    lua_pushnil(L);
  else
    lua_pushnumber(L, (double)position / SAMPLE_RATE);
  return 1;
}

// After a long seek it may wait for the decoder.
static const Analysis *arg_analysis(lua_State *L, int most_arguments) {
  args_at_most(L, most_arguments);
  Sound *sound = arg_object(L, 1, &SOUND_TYPE);
  budget_pause(PAUSE_LOAD, 1);
  const Analysis *analysis = sound_analyse(sound, playing_voice(sound), false);
  budget_resume(PAUSE_LOAD, true);
  return analysis ? analysis : &SILENCE;
}

static int push_list(lua_State *L, const float *numbers, int count) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushnumber(L, numbers[i]);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int l_level(lua_State *L) {
  lua_pushnumber(L, arg_analysis(L, 1)->level);
  return 1;
}

static int l_beat(lua_State *L) {
  lua_pushboolean(L, arg_analysis(L, 1)->has_beat);
  return 1;
}

static int l_spectrum(lua_State *L) {
  const Analysis *analysis = arg_analysis(L, 2);
  int count = lua_isnoneornil(L, 2) ? USUAL_BANDS : arg_int(L, 2, 1, MAX_BANDS);
  float bands[MAX_BANDS];
  analysis_spectrum(analysis, count, bands);
  return push_list(L, bands, count);
}

static int l_waveform(lua_State *L) {
  const Analysis *analysis = arg_analysis(L, 2);
  int count = lua_isnoneornil(L, 2) ? USUAL_SAMPLES : arg_int(L, 2, 1, SOUND_MAX_WIDTH);
  float samples[SOUND_MAX_WIDTH];
  analysis_waveform(analysis, MIX_BOTH, count, samples);
  return push_list(L, samples, count);
}

static int l_texture(lua_State *L) {
  args_at_most(L, 1);
  const Sound *sound = arg_object(L, 1, &SOUND_TYPE);
  Error error;
  Handle *box = box_push(L, &TEXTURE_TYPE);
  BOX_LOAD(L, box, load_sound_texture(sound, (SoundView){0}, &error));
  return box_finish_asset(L, box, &error);
}

void sound_open_library(lua_State *L) {
  static const luaL_Reg METHODS[] = {{"play", l_play},
                                     {"stop", l_stop},
                                     {"set_volume", l_set_volume},
                                     {"duration", l_duration},
                                     {"position", l_position},
                                     {"level", l_level},
                                     {"beat", l_beat},
                                     {"spectrum", l_spectrum},
                                     {"waveform", l_waveform},
                                     {"texture", l_texture},
                                     {0}};
  library_add(L, "app", (luaL_Reg[]){{"load_sound", l_load_sound}, {0}});
  library_add(L, "input", (luaL_Reg[]){{"microphone", l_microphone}, {0}});
  box_define(L, &SOUND_TYPE, METHODS);
}
