#include "formats/take/reading_values.h"

#include "formats/take/words.h"

#include <math.h>

static const char TYPE_LETTERS[] = "fibs", HEX_DIGITS[] = "0123456789abcdef";

void osc_value_print(Text *list, const OscValue *value) {
  text_addf(list, "%s%c", list->length ? "," : "", TYPE_LETTERS[value->type]);
  if (value->type == OSC_TEXT)
    take_add_escaped(list, value->text, ",");
  else
    take_add_number(list, value->number);
}

bool osc_value_read(const char **list, OscValue *value) {
  const char *letter = **list ? strchr(TYPE_LETTERS, **list) : NULL;
  if (!letter) return false;
  size_t length = strcspn(*list + 1, ",");
  char *word = string_slice(*list + 1, length), *end = word;
  value->type = (int)(letter - TYPE_LETTERS);
  value->number = value->type == OSC_TEXT ? 0 : strtod(word, &end);
  bool good = value->type == OSC_TEXT ? take_unescape(word) && strlen(word) < OSC_MAX_TEXT
                                      : end > word && !*end && isfinite(value->number);
  good &= value->type != OSC_WHOLE || fabs(value->number) <= 0x1p53;
  if (good && value->type == OSC_TEXT) memcpy(value->text, word, strlen(word) + 1);
  free(word);
  if (good) *list += 1 + length + ((*list)[1 + length] == ',');
  return good;
}

static void add_bytes(Text *text, const uint8_t *bytes, size_t count) {
  text_add(text, ",");
  for (size_t i = 0; i < count; i++)
    text_append(text, (char[]){HEX_DIGITS[bytes[i] >> 4], HEX_DIGITS[bytes[i] & 15]}, 2);
}

void hearing_print(Text *text, const Hearing *hearing) {
  text_addf(text, "%d,%.9g,%.9g", hearing->has_beat, hearing->level, hearing->peak);
  add_bytes(text, hearing->spectrum, HEARING_BINS);
  add_bytes(text, hearing->wave, HEARING_SAMPLES);
}

static bool read_bytes(const char **text, uint8_t *bytes, size_t count) {
  if (**text != ',' || strspn(*text + 1, HEX_DIGITS) != 2 * count) return false;
  const char *digit = *text + 1;
  for (size_t i = 0; i < count; i++, digit += 2)
    bytes[i] = (uint8_t)((strchr(HEX_DIGITS, digit[0]) - HEX_DIGITS) << 4 |
                         (strchr(HEX_DIGITS, digit[1]) - HEX_DIGITS));
  *text = digit;
  return true;
}

static bool read_amount(const char **text, float *amount) {
  if (**text != ',') return false;
  char *end;
  *amount = strtof(*text + 1, &end);
  bool good = end > *text + 1 && *amount >= 0 && *amount <= 1000;
  *text = end;
  return good;
}

bool hearing_read(const char *text, Hearing *hearing) {
  hearing->has_beat = *text == '1';
  return (*text == '0' || *text == '1') && (text++, read_amount(&text, &hearing->level)) &&
         read_amount(&text, &hearing->peak) && read_bytes(&text, hearing->spectrum, HEARING_BINS) &&
         read_bytes(&text, hearing->wave, HEARING_SAMPLES) && !*text;
}

bool reading_is_valid(ReadingKind kind, const char *text) {
  if (kind == READING_MICROPHONE) return hearing_read(text, &(Hearing){0});
  if (kind == READING_MIDI)
    return *text && !text[strspn(text, "0123456789")] && strtol(text, NULL, 10) <= 127;
  OscValue value;
  for (int count = 0; count < OSC_MAX_VALUES && osc_value_read(&text, &value);) count++;
  return !*text;
}
