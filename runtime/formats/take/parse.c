#include "base/utf8.h"
#include "base/words.h"
#include "formats/take/fields.h"
#include "formats/take/reading_values.h"
#include "formats/take/take_text.h"
#include "formats/take/words.h"

#include <errno.h>
#include <limits.h>
#include <math.h>

enum { MAX_LINE_BYTES = 1 << 20, MAX_WORDS = 64 };

typedef struct {
  Take *take;
  const char *path, *rest, *end;
  Error *error;
  int line;
  Text text; // the line, which `words` point into
  char *words[MAX_WORDS];
  int count;
  uint64_t hash, hash_before; // up to the end of this line, and up to its start
  TakeFrame frame;
  // The control that the `at` lines belong to.
  struct {
    char *name;
    ReadingKind kind;
    int next_frame;
  } control;
} Reader;

#define FAIL(reader, ...) error_at((reader)->error, (reader)->path, (reader)->line, __VA_ARGS__)
#define DAMAGED(reader, ...) FAIL(reader, "the take is damaged: " __VA_ARGS__)

// The checksum sees the words as the writer spaces them, so that an editor's line ends do not count.
static bool split_line(Reader *reader) {
  reader->hash_before = reader->hash;
  char *rest = reader->text.chars;
  for (char *word; (word = strsep(&rest, " \t"));) {
    if (!*word) continue;
    if (*word == '#' && reader->count == 0) break;
    if (reader->count == MAX_WORDS) return DAMAGED(reader, "the line has more than %d words", MAX_WORDS);
    if (reader->count) reader->hash = take_hash(reader->hash, " ", 1);
    reader->hash = take_hash(reader->hash, word, strlen(word));
    reader->words[reader->count++] = word;
  }
  if (reader->count) reader->hash = take_hash(reader->hash, "\n", 1);
  return true;
}

// Passes over blank lines and comments. At the end of the file there are no words.
static bool next_line(Reader *reader) {
  for (reader->count = 0; reader->count == 0 && reader->rest < reader->end;) {
    const char *start = reader->rest;
    size_t length = strcspn(start, "\r\n");
    reader->line++;
    if (!start[length] && start + length < reader->end) return DAMAGED(reader, "the line holds a zero byte");
    if (length > MAX_LINE_BYTES)
      return DAMAGED(reader, "the line is longer than %d MiB", MAX_LINE_BYTES >> 20);
    reader->rest += length + (start[length] != 0) + (start[length] == '\r' && start[length + 1] == '\n');
    reader->text.length = 0;
    text_append(&reader->text, start, length);
    if (!split_line(reader)) return false;
  }
  return true;
}

static bool unescape(Reader *reader, char *word) {
  return take_unescape(word) ||
         DAMAGED(reader, "a %% must be followed by two hexadecimal digits, other than 00");
}

static bool read_string(Reader *reader, int index, char **string) {
  if (index < reader->count && !unescape(reader, reader->words[index])) return false;
  *string = string_copy(index < reader->count ? reader->words[index] : "");
  return true;
}

static bool read_number(Reader *reader, const char *name, const char *word, double least, double most,
                        bool is_whole, double *number) {
  char *end;
  *number = strtod(word, &end);
  if (end != word && !*end && *number >= least && *number <= most && (!is_whole || *number == floor(*number)))
    return true;
  return DAMAGED(reader, "'%s' needs a %snumber from %.10g to %.10g, not '%.40s'", name,
                 is_whole ? "whole " : "", least, most, word);
}

static bool read_whole(Reader *reader, int index, int least, int most, int *whole) {
  double number;
  if (!read_number(reader, reader->words[0], reader->words[index], least, most, true, &number)) return false;
  *whole = (int)number;
  return true;
}

static bool read_text(Reader *reader, const Field *field, char *word, char *text) {
  if (!unescape(reader, word)) return false;
  size_t length = strlen(word);
  if (length >= (size_t)field->count || utf8_find_invalid(word, length))
    return DAMAGED(reader, "'%s' needs at most %d bytes of UTF-8", field->name, field->count - 1);
  memcpy(text, word, length + 1);
  return true;
}

static bool read_field(Reader *reader, const Field *field, char *list, void *value) {
  memset(value, 0, field_size(field));
  if (field->kind == FIELD_TEXT) return read_text(reader, field, list, value);
  int count = 0;
  for (char *item, *rest = *list ? list : NULL; (item = strsep(&rest, ",")); count++) {
    double number;
    if (field->kind == FIELD_BUTTONS) {
      if (!unescape(reader, item)) return false;
      int button = words_find(field->buttons, item);
      if (button < 0) return DAMAGED(reader, "there is no key or button '%.40s'", item);
      ((bool *)value)[button] = true;
    } else if (count < field->count) {
      if (!read_number(reader, field->name, item, field->least, field->most, field->kind != FIELD_NUMBERS,
                       &number))
        return false;
      if (field->kind == FIELD_FLAG)
        *(bool *)value = number != 0;
      else
        ((double *)value)[count] = number;
    }
  }
  return field->kind == FIELD_BUTTONS || count == field->count ||
         DAMAGED(reader, "'%s' needs %d number%s", field->name, field->count, field->count == 1 ? "" : "s");
}

static bool is_in_range(const Field *field, const double *numbers) {
  for (int i = 0; field->kind <= FIELD_WHOLE_NUMBERS && i < field->count; i++)
    if (!(numbers[i] >= field->least && numbers[i] <= field->most)) return false;
  return true;
}

static bool read_fields(Reader *reader) {
  TakeFrame before = reader->frame;
  int next = 1;
  for (const Field *field = FRAME_FIELDS; field->name; field++) {
    char *word = next < reader->count ? reader->words[next] : "";
    void *value = (char *)&reader->frame + field->offset;
    size_t length = *word ? strlen(field->name) : 0;
    if (*word && strncmp(word, field->name, length) == 0 && word[length] == '=') {
      if (!read_field(reader, field, word + length + 1, value)) return false;
      next++;
      continue;
    }
    field_imply(field, &before, &reader->frame);
    if (field->kind <= FIELD_WHOLE_NUMBERS && !is_in_range(field, value))
      return DAMAGED(reader, "the line needs '%s'", field->name);
  }
  return next == reader->count ||
         DAMAGED(reader, "'%.40s' is no field, or is out of order", reader->words[next]);
}

#define LINE(name) static bool name(Reader *reader, Take *take)

LINE(read_uses) {
  (void)take;
  for (int i = 1; i < reader->count; i++)
    if (words_find(TAKE_USES, reader->words[i]) < 0)
      return FAIL(reader, "the take holds '%.40s' input, which needs a newer Luster", reader->words[i]);
  return true;
}

LINE(read_sketch) {
  take->lines.sketch = reader->line;
  for (int i = 2; i < reader->count; i++) {
    const char *word = reader->words[i];
    if (strlen(word) != 8 || strspn(word, "0123456789abcdef") != 8)
      return DAMAGED(reader, "'%.40s' is not 8 hexadecimal digits", word);
    take->sketch.marks[take->sketch.mark_count++] = (uint32_t)strtoul(word, NULL, 16);
  }
  return read_string(reader, 1, &take->sketch.name);
}

LINE(read_seed) {
  char *end;
  errno = 0;
  take->lines.seed = reader->line;
  take->seed = strtoll(reader->words[1], &end, 10);
  return (!*end && !errno) || DAMAGED(reader, "'seed' needs a whole number, not '%.40s'", reader->words[1]);
}

LINE(read_size) {
  return read_whole(reader, 1, 1, 32768, &take->width) && read_whole(reader, 2, 1, 32768, &take->height);
}

LINE(read_samples) { return read_whole(reader, 1, 1, 64, &take->samples); }

LINE(read_fps) {
  take->lines.fps = reader->line;
  return read_number(reader, "fps", reader->words[1], 0.001, 10000, false, &take->fps);
}

LINE(has_room_for_parameter) {
  return take->settings.count + take->tracks.count < TAKE_MAX_PARAMETERS ||
         FAIL(reader, "too many parameters: the limit is %d", TAKE_MAX_PARAMETERS);
}

LINE(read_setting) {
  TakeSetting setting = {.line = reader->line};
  if (!has_room_for_parameter(reader, take) || !read_string(reader, 1, &setting.assignment)) return false;
  ARRAY_PUSH(take->settings, setting);
  const char *equals = strchr(setting.assignment, '=');
  return (equals && equals > setting.assignment && equals[1]) || DAMAGED(reader, "'set' needs NAME=VALUE");
}

LINE(read_parameter) {
  if (!has_room_for_parameter(reader, take)) return false;
  ARRAY_PUSH(take->tracks, (ParameterTrack){.line = reader->line});
  ParameterTrack *track = &ARRAY_LAST(take->tracks);
  return read_string(reader, 1, &track->name) && read_whole(reader, 2, 0, INT_MAX, &track->known_by) &&
         read_string(reader, 3, &track->file) &&
         (reader->count < 5 || read_whole(reader, 4, 0, INT_MAX, &track->namesake));
}

LINE(read_keyframe) {
  if (take->tracks.count == 0) return DAMAGED(reader, "'%s' needs a 'parameter' before it", reader->words[0]);
  ParameterTrack *track = &ARRAY_LAST(take->tracks);
  Keyframe key = {.line = reader->line};
  int least = track->keys.count ? ARRAY_LAST(track->keys).frame + 1 : 0;
  if (!read_whole(reader, 1, least, TAKE_MAX_FRAMES, &key.frame)) return false;
  if (strcmp(reader->words[0], "tune") == 0 && !read_string(reader, 2, &key.value)) return false;
  ARRAY_PUSH(track->keys, key);
  return true;
}

LINE(read_control) {
  free(reader->control.name);
  reader->control.name = NULL;
  reader->control.kind = (ReadingKind)words_find(READING_KIND_NAMES, reader->words[0]);
  reader->control.next_frame = 0;
  return read_string(reader, 1, &reader->control.name) &&
         (!reading_log_track(&take->readings, reader->control.kind, reader->control.name) ||
          DAMAGED(reader, "'%.40s' comes twice", reader->control.name));
}

LINE(read_reading) {
  if (!reader->control.name)
    return DAMAGED(reader, "'at' needs a 'midi', 'osc' or 'microphone' line before it");
  const char *value = reader->count > 2 ? reader->words[2] : "";
  ReadingKind kind = reader->control.kind;
  int frame;
  if (!read_whole(reader, 1, reader->control.next_frame, TAKE_MAX_FRAMES, &frame)) return false;
  reader->control.next_frame = frame + 1;
  if (!reading_is_valid(kind, value))
    return DAMAGED(reader, "'%.40s' is no %s value", value, READING_KIND_NAMES[kind]);
  return reading_log_add(&take->readings, kind, reader->control.name, frame, value, reader->error) ||
         FAIL(reader, "%s", reader->error->message);
}

LINE(read_start) {
  take->lines.start = reader->line;
  if (!read_fields(reader)) return false;
  take->start = reader->frame;
  return true;
}

LINE(read_frame) {
  if (take->frames.count == TAKE_MAX_FRAMES)
    return FAIL(reader, "too many frames: the limit is %d", TAKE_MAX_FRAMES);
  if (!read_fields(reader)) return false;
  take_frames_append(&take->frames, &reader->frame);
  return true;
}

LINE(read_end) {
  take->lines.end = reader->line;
  int count;
  if (!read_whole(reader, 1, 0, INT_MAX, &count)) return false;
  if (count > TAKE_MAX_FRAMES) return FAIL(reader, "too many frames: the limit is %d", TAKE_MAX_FRAMES);
  if (count != take->frames.count)
    return DAMAGED(reader, "it should have %d frames, but has %d", count, take->frames.count);
  const char *sum = reader->words[2];
  if (strcmp(sum, "unchecked") == 0) return true;
  if (strlen(sum) != 16 || strspn(sum, "0123456789abcdef") != 16)
    return DAMAGED(reader, "its checksum is cut short or altered");
  return strtoull(sum, NULL, 16) == reader->hash_before ||
         DAMAGED(reader,
                 "it was altered after it was saved (if by you, write 'unchecked' for this checksum)");
}

// A line may not follow one of a later stage, and only one that repeats may follow its own.
static const struct {
  const char *keyword;
  int stage, least_words, most_words;
  bool repeats, is_needed;
  bool (*read)(Reader *reader, Take *take);
} LINES[] = {
    {"uses", 0, 2, MAX_WORDS, true, false, read_uses},
    {"sketch", 1, 2, 2 + TAKE_MAX_MARKS, false, true, read_sketch},
    {"seed", 2, 2, 2, false, true, read_seed},
    {"size", 3, 3, 3, false, false, read_size},
    {"samples", 4, 2, 2, false, false, read_samples},
    {"fps", 5, 2, 2, false, false, read_fps},
    {"set", 6, 2, 2, true, false, read_setting},
    {"parameter", 7, 3, 5, true, false, read_parameter},
    {"tune", 7, 2, 3, true, false, read_keyframe},
    {"reset", 7, 2, 2, true, false, read_keyframe},
    {"midi", 8, 2, 2, true, false, read_control},
    {"osc", 8, 2, 2, true, false, read_control},
    {"microphone", 8, 1, 2, true, false, read_control},
    {"at", 8, 2, 3, true, false, read_reading},
    {"start", 9, 1, MAX_WORDS, false, true, read_start},
    {"frame", 10, 1, MAX_WORDS, true, false, read_frame},
    {"end", 11, 3, 3, false, true, read_end},
};

static bool read_line(Reader *reader, int *stage) {
  const char *keyword = reader->words[0];
  size_t kind = COUNT_OF(LINES);
  while (kind-- > 0 && strcmp(LINES[kind].keyword, keyword) != 0) continue;
  if (kind == SIZE_MAX) return DAMAGED(reader, "no line starts with '%.40s'", keyword);
  if (LINES[kind].stage < *stage + !LINES[kind].repeats)
    return DAMAGED(reader, "'%s' is out of place", keyword);
  for (size_t skipped = 0; skipped < kind; skipped++)
    if (LINES[skipped].is_needed && LINES[skipped].stage > *stage)
      return DAMAGED(reader, "'%s' is missing before this line", LINES[skipped].keyword);
  if (reader->count < LINES[kind].least_words || reader->count > LINES[kind].most_words)
    return DAMAGED(reader, "'%s' has too %s values", keyword,
                   reader->count < LINES[kind].least_words ? "few" : "many");
  *stage = LINES[kind].stage;
  return LINES[kind].read(reader, reader->take);
}

static bool read_version(Reader *reader) {
  if (string_starts_with(reader->rest, "\xff\xfe") || string_starts_with(reader->rest, "\xfe\xff"))
    return error_at(reader->error, reader->path, 1, "the file is in UTF-16, but a take is in ASCII or UTF-8");
  bool is_text = next_line(reader);
  if (is_text && reader->count == 0) return error_at(reader->error, reader->path, 1, "the take is empty");
  if (!is_text || reader->count < 3 || strcmp(reader->words[0], "luster") != 0 ||
      strcmp(reader->words[1], "take") != 0)
    return FAIL(reader, "it is not a take, which starts with 'luster take %d'", TAKE_VERSION);
  int version;
  if (!read_whole(reader, 2, 1, INT_MAX, &version)) return false;
  return version <= TAKE_VERSION ||
         FAIL(reader, "the take is version %d, which needs a newer Luster: this one reads up to version %d",
              version, TAKE_VERSION);
}

static bool read_lines(Reader *reader) {
  if (!read_version(reader)) return false;
  for (int stage = 0; next_line(reader);) {
    bool has_ended = reader->take->lines.end;
    if (reader->count == 0 && has_ended) return true;
    bool is_cut = reader->rest == reader->end && !has_ended &&
                  (reader->count < 3 || strcmp(reader->words[0], "end") != 0);
    if (is_cut || reader->count == 0) return DAMAGED(reader, "it is cut short, and lacks its 'end' line");
    if (!read_line(reader, &stage)) return false;
  }
  return false;
}

bool take_parse(Take *take, const char *path, const char *bytes, size_t size, Error *error) {
  *take = (Take){0};
  Reader reader = {.take = take,
                   .path = path,
                   .rest = string_skip_bom(bytes),
                   .end = bytes + size,
                   .error = error,
                   .hash = TAKE_HASH_START};
  bool good = read_lines(&reader);
  free(reader.control.name);
  free(reader.text.chars);
  return good;
}
