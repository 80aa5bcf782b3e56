// What the parts of the Shadertoy adapter share. Saved JSON and loose files both become ToyPasses, which
// toy_add_pass turns into an effect's passes.
#pragma once

#include "base/text.h"
#include "dialects/dialect.h"

// The site has four channels, and the VS Code extension ten.
enum { TOY_SITE_CHANNELS = 4, TOY_CHANNELS = 10, TOY_MAX_UNIFORMS = 256 };

// The VS Code extension's, for glsl_ignore_directives.
#define TOY_DIRECTIVES                                                                                       \
  "iChannel0 iChannel1 iChannel2 iChannel3 iChannel4 iChannel5 iChannel6 iChannel7 iChannel8 iChannel9 "     \
  "iKeyboard iUniform StrictCompatibility iFirstPersonControls"

// One shader while it is being described.
typedef struct {
  const DialectRequest *request;
  EffectSpec *spec;
  Error *error;
  ARRAY(char *) slots;      // what each of the user's images would replace
  Text missing;             // the media that got a stand-in
  bool fills_first_channel; // in some pass
} Toy;

typedef enum { CHANNEL_OPEN, CHANNEL_GUESSED, CHANNEL_WIRED } ChannelState;

typedef struct {
  ChannelState state;
  TexelShape shape;
  EffectInput input; // with no names yet
} ToyChannel;

typedef struct {
  const char *file, *text;
  int first_line;
} ToyCode;

typedef struct {
  ToyCode common, code; // Common may have a file and no text, or neither
  const char *declarations;
  int target;
  bool is_loose, has_keyboard, is_strict;
  enum { DRAWS_PICTURE, DRAWS_SAMPLES, DRAWS_WAVEFORM } draws; // the last two through mainSound
  ToyChannel channels[TOY_CHANNELS];
} ToyPass;

bool toy_describe_json(Toy *toy);
bool toy_describe_loose(Toy *toy);

// Has the passes that follow go into the effect that makes the sound.
void toy_begin_sound(Toy *toy);
// The index of the target with this name, which is added if it is new.
int toy_target(Toy *toy, const char *name, bool is_cube);
// Moves what the channels own into the effect. Either way the caller calls toy_free_channels.
bool toy_add_pass(Toy *toy, ToyPass *pass);
void toy_free_channels(ToyPass *pass);

// Declares the extension's key codes and functions.
void toy_declare_keyboard(Text *header);
// Gives the last pass what those functions read.
void toy_feed_keyboard(Toy *toy);

typedef enum {
  MEDIA_TEXTURE,
  MEDIA_MOVIE,
  MEDIA_SOUND,
  MEDIA_CUBE,
  MEDIA_VOLUME,
  MEDIA_MICROPHONE,
  MEDIA_CAMERA
} MediaKind;

// Wires the channel to the file at `path`, else to a stand-in. Fails on a file that is there but broken.
bool toy_wire_media(Toy *toy, ToyChannel *channel, MediaKind kind, const char *path);
// Sets the stand-in, or the texels, that best replace the texture with this file name.
void toy_choose_stand_in(EffectInput *input, const char *name);
// Wires a channel of a loose file that says nothing about it, from its shape and from how `text` uses it.
void toy_wire_open_channel(Toy *toy, ToyChannel *channel, const char *sampler, const char *text);

// What the directives of a loose file and its includes say. All zeros is empty.
typedef struct {
  struct {
    char *source, *file; // the text in quotes, and the file that has it
    int line;
    bool is_cube;
    SampleFilter minify, magnify;
    bool has_wrap;
    Wrap wrap;
  } channels[TOY_CHANNELS];
  Text declarations;
  bool has_keyboard, is_strict, has_any;
} ToyDirectives;

// Adds each #iUniform to the effect's parameters. Either way the caller calls toy_free_directives.
bool toy_read_directives(Toy *toy, ToyCode code, ToyDirectives *directives);
void toy_free_directives(ToyDirectives *directives);
// Whether the text has the directive, followed by `word` unless that is NULL.
bool toy_has_directive(const char *text, const char *name, const char *word);
