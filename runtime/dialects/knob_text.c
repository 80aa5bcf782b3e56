#include "dialects/knob_text.h"

#include "os/devices_wire.h"

#include <ctype.h>

static const char *skip_spaces(const char *at) { return at + strspn(at, " \t"); }

static bool take_word(const char **at, const char *word) {
  const char *start = skip_spaces(*at);
  if (!string_starts_with(start, word) || character_is_in_word(start[strlen(word)])) return false;
  *at = start + strlen(word);
  return true;
}

static bool take_number(const char **at, long least, long most, uint8_t *number) {
  const char *start = skip_spaces(*at);
  char *end;
  long value = strtol(start, &end, 10);
  if (!isdigit((unsigned char)*start) || character_is_in_word(*end) || value < least || value > most)
    return false;
  *number = (uint8_t)value;
  *at = end;
  return true;
}

const char *knobs_read(const char *text, Knob knobs[4]) {
  const char *at = text, *end = text;
  for (int i = 0; i < 4; i++, at++) {
    Knob knob = {0};
    if (!take_word(&at, "none") && !(knob.is_bound = take_number(&at, 0, MIDI_NUMBERS - 1, &knob.control)))
      break;
    if (take_word(&at, "channel") && !take_number(&at, 1, MIDI_CHANNELS, &knob.channel)) break;
    knobs[i] = knob;
    end = at;
    if (*(at = skip_spaces(at)) != ',') break;
  }
  return end;
}

Span knobs_find(Span comment, Knob knobs[4]) {
  for (const char *at = comment.start; (at = memmem(at, (size_t)(comment.end - at), "midi", 4)); at++) {
    const char *list = at;
    if ((at > comment.start && character_is_in_word(at[-1])) || !take_word(&list, "midi")) continue;
    const char *end = knobs_read(list, knobs);
    if (end > list) return (Span){at, end};
  }
  return (Span){comment.end, comment.end};
}

void knobs_print(Text *text, const Knob knobs[4]) {
  int count = 4;
  while (count > 0 && !knobs[count - 1].is_bound) count--;
  for (int i = 0; i < count; i++) {
    text_add(text, i ? ", " : "");
    if (!knobs[i].is_bound) text_add(text, "none");
    if (knobs[i].is_bound) text_addf(text, "%d", knobs[i].control);
    if (knobs[i].channel) text_addf(text, " channel %d", knobs[i].channel);
  }
}
