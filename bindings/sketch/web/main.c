// The player. Its page writes the sketch's files, calls main, and then gives it a turn for each of the
// display's frames.
#include "base/log.h"
#include "commands/arguments.h"
#include "commands/control.h"
#include "commands/loop.h"
#include "gpu/target.h"
#include "playback/playback.h"
#include "playback/take_file.h"
#include "sketch/sketch.h"

#include <emscripten/emscripten.h>
#include <json.h>
#include <stdio.h>

static struct {
  Options options;
  json_object *answer;
} player;

// A page cannot leave, so a sketch that quits is paused.
static void hand_back(void) {
  playback.paused |= app.quitting;
  app.quitting = false;
  target_unbind();
}

EMSCRIPTEN_KEEPALIVE void player_turn(void) {
  loop_turn();
  hand_back();
}

// Takes a command of --control's. Its answer lasts until the next call.
EMSCRIPTEN_KEEPALIVE const char *player_command(char *line) {
  json_object_put(player.answer);
  player.answer = control_answer(line, strlen(line));
  hand_back();
  return json_object_to_json_string(player.answer);
}

// For a video whose frame has come late.
EMSCRIPTEN_KEEPALIVE void player_redraw(void) { playback.requests[REQUEST_REDRAW] = playback.paused; }

// The arguments are copied, since the options outlast this call.
int main(int argc, char **argv) {
  char **words = memory_new((size_t)argc + 1, sizeof *words);
  for (int i = 0; i < argc; i++) words[i] = string_copy(argv[i]);
  setvbuf(stdout, NULL, _IOLBF, 0);
  Error error;
  if (options_parse(&player.options, argc, words, &error) && take_open(&player.options, &error) &&
      playback_open(&player.options, &SKETCH_CLIENT, &error)) {
    hand_back();
    return 0;
  }
  log_error(&error);
  return STATUS_FAULT;
}
