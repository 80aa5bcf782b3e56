// A performance: what a run was started with, and all that came into it. It holds no code.
#pragma once

#include "base/error.h"
#include "formats/take/reading_log.h"
#include "formats/take/take_frames.h"

enum { TAKE_MAX_MARKS = 32 };

// A parameter's value from one frame on.
typedef struct {
  int frame;
  char *value; // as --set spells it; NULL for the default
  int line;    // in the file that it was read from; 0 if it was made in this run
} Keyframe;

// How one parameter was moved.
typedef struct {
  char *name;
  char *file;   // a shader's, without its folder; empty for a script's parameter
  int namesake; // which of those that share the name and file, from 0
  int known_by; // the sketch had declared it before this frame; 0 if that is not known
  ARRAY(Keyframe) keys;
  int line;
} ParameterTrack;

typedef ARRAY(ParameterTrack) ParameterTracks;

// Tells a sketch that was edited or renamed from another one.
typedef struct {
  char *name;
  uint32_t marks[TAKE_MAX_MARKS]; // the least hashes of three words in a row, in order
  int mark_count;
} Signature;

// A value of --set.
typedef struct {
  char *assignment;
  int line;
} TakeSetting;

// All zeros is an empty one.
typedef struct Take {
  Signature sketch;
  long long seed;
  int width, height, samples; // 0 leaves them to the sketch
  double fps;                 // 0 for uneven steps
  ARRAY(TakeSetting) settings;
  ParameterTracks tracks;
  ReadingLog readings;
  TakeFrame start; // the top level's
  TakeFrames frames;
  struct {
    int sketch, seed, fps, start, end;
  } lines;
} Take;

ParameterTrack track_copy(const ParameterTrack *track);
void track_free(ParameterTrack *track);
void take_free(Take *take);

// The hash that the format is defined with, 64-bit FNV-1a. The first call passes TAKE_HASH_START.
static const uint64_t TAKE_HASH_START = 0xcbf29ce484222325;
uint64_t take_hash(uint64_t hash, const char *bytes, size_t size);

// Fills in the marks.
void signature_sample(Signature *signature, const char *source);
// Whether the source still has at least half of the marks.
bool signature_resembles(const Signature *signature, const char *source);
