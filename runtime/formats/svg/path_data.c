// The grammar is that of SVG 2, section 9.3.9, and arcs follow its appendix B.2.
#include "formats/svg/path_data.h"

#include "base/text.h"
#include "base/utf8.h"

#include <ctype.h>
#include <math.h>

enum { MAX_NUMBERS = 7, EXCERPT_BYTES = 16 };

// Each number is an x, a y, a flag or a plain number.
static const struct {
  char letter;
  const char *numbers;
} COMMANDS[] = {{'M', "xy"},   {'L', "xy"},   {'H', "x"},  {'V', "y"},       {'C', "xyxyxy"},
                {'S', "xyxy"}, {'Q', "xyxy"}, {'T', "xy"}, {'A', "nnnffxy"}, {'Z', ""}};

typedef struct {
  const char *start, *at, *end;
  Curves *curves;
  char last;         // the command before, as a capital
  double control[2]; // its last control point
  Error *error;
} Reader;

static int peek(const Reader *reader) { return reader->at < reader->end ? (unsigned char)*reader->at : '\0'; }

static bool accept(Reader *reader, const char *choices) {
  bool found = peek(reader) && strchr(choices, peek(reader));
  reader->at += found;
  return found;
}

static size_t skip(Reader *reader, const char *choices) {
  size_t count = 0;
  while (accept(reader, choices)) count++;
  return count;
}

static void skip_spaces(Reader *reader) { skip(reader, " \t\r\n\f"); }

// All that comes before a fault is ASCII, so its bytes count its characters.
static bool fail(const Reader *reader, const char *problem) {
  size_t position = (size_t)(reader->at - reader->start) + 1, left = (size_t)(reader->end - reader->at);
  if (left == 0) return error_set(reader->error, "path data ends at character %zu: %s", position, problem);
  char *bytes = string_slice(reader->at, left < EXCERPT_BYTES ? left : EXCERPT_BYTES),
       *excerpt = utf8_repair(bytes);
  excerpt[strcspn(excerpt, "\r\n")] = '\0';
  error_set(reader->error, "bad path data at character %zu, '%s': %s", position, excerpt, problem);
  free(excerpt);
  free(bytes);
  return false;
}

static bool read_number(Reader *reader, double *number) {
  static const char DIGITS[] = "0123456789";
  Reader ahead = *reader;
  accept(&ahead, "+-");
  size_t digits = skip(&ahead, DIGITS);
  if (accept(&ahead, ".")) digits += skip(&ahead, DIGITS);
  bool is_whole = digits > 0 && (!accept(&ahead, "eE") || (accept(&ahead, "+-"), skip(&ahead, DIGITS)));
  if (!is_whole) return fail(reader, "a number expected");
  char *text = string_slice(reader->at, (size_t)(ahead.at - reader->at));
  *number = strtod(text, NULL);
  free(text);
  if (!(fabs(*number) <= CURVES_MAX_COORDINATE)) return fail(reader, "this number is past the limit of 1e9");
  reader->at = ahead.at;
  return true;
}

static bool read_numbers(Reader *reader, const char *kinds, bool is_relative, double *numbers) {
  for (const char *kind = kinds; *kind; kind++, numbers++) {
    if (kind > kinds) accept(reader, ",");
    skip_spaces(reader);
    *numbers = peek(reader) == '1';
    if (*kind == 'f' && !accept(reader, "01")) return fail(reader, "an arc's flag, 0 or 1, expected");
    if (*kind != 'f' && !read_number(reader, numbers)) return false;
    if (is_relative && *kind >= 'x') *numbers += reader->curves->at[*kind - 'x'];
    skip_spaces(reader);
  }
  return true;
}

// `n` holds the radii, the tilt in degrees, the flags for the larger arc and for a growing angle, and the
// end.
static void add_arc(Curves *curves, const double n[MAX_NUMBERS]) {
  const double *to = n + 5, half[] = {(curves->at[0] - to[0]) / 2, (curves->at[1] - to[1]) / 2};
  if (half[0] == 0 && half[1] == 0) return;
  Arc arc = {.radii = {fabs(n[0]), fabs(n[1])}, .tilt = n[2] * M_PI / 180};
  // From here on the ellipse is a unit circle, and the chord's middle is the origin.
  double x = (half[0] * cos(arc.tilt) + half[1] * sin(arc.tilt)) / arc.radii[0];
  double y = (half[1] * cos(arc.tilt) - half[0] * sin(arc.tilt)) / arc.radii[1], reach = hypot(x, y);
  if (!(reach > 1e-12 && reach * fmax(arc.radii[0], arc.radii[1]) < 1e12)) {
    curves_line(curves, to);
    return;
  }
  for (int i = 0; i < 2; i++) arc.radii[i] *= fmax(reach, 1);
  double opening = 2 * asin(fmin(reach, 1));
  arc.sweep = (n[3] ? 2 * M_PI - opening : opening) * (n[4] ? 1 : -1);
  arc.from = atan2(y, x) + (n[4] ? M_PI_2 : -M_PI_2) - arc.sweep / 2;
  double first[2];
  arc_point(&arc, arc.from, first);
  for (int i = 0; i < 2; i++) arc.centre[i] = curves->at[i] - first[i];
  curves_arc(curves, &arc);
  memcpy(curves->at, to, sizeof curves->at);
}

static void add_command(Reader *reader, char command, const double n[MAX_NUMBERS]) {
  Curves *curves = reader->curves;
  const double *at = curves->at;
  double mirrored[2];
  bool follows_its_kind = strchr(command == 'S' ? "CS" : "QT", reader->last);
  for (int i = 0; i < 2; i++) mirrored[i] = follows_its_kind ? 2 * at[i] - reader->control[i] : at[i];
  memcpy(reader->control, command == 'T' ? mirrored : command == 'C' ? n + 2 : n, sizeof reader->control);
  reader->last = command;
  switch (command) {
  case 'M': curves_move(curves, n); break;
  case 'L': curves_line(curves, n); break;
  case 'H': curves_line(curves, (double[]){n[0], at[1]}); break;
  case 'V': curves_line(curves, (double[]){at[0], n[0]}); break;
  case 'C': curves_cubic(curves, n, n + 2, n + 4); break;
  case 'S': curves_cubic(curves, mirrored, n, n + 2); break;
  case 'Q': curves_quadratic(curves, n, n + 2); break;
  case 'T': curves_quadratic(curves, mirrored, n); break;
  case 'A': add_arc(curves, n); break;
  default: curves_close(curves);
  }
}

// More numbers repeat the command, and after a move they draw lines.
static bool read_command(Reader *reader) {
  char command = (char)toupper(peek(reader));
  size_t which = 0;
  while (which < COUNT_OF(COMMANDS) && COMMANDS[which].letter != command) which++;
  if (command == '<') return fail(reader, "this is SVG markup: give the text of one path's d attribute");
  if (which == COUNT_OF(COMMANDS)) return fail(reader, "one of the commands M L H V C S Q T A Z expected");
  if (!reader->curves->steps.count && command != 'M') return fail(reader, "a path must start with M");
  bool is_relative = *reader->at++ != command, repeats;
  skip_spaces(reader);
  do {
    double numbers[MAX_NUMBERS] = {0};
    if (reader->curves->steps.count >= CURVES_MAX_STEPS) return fail(reader, CURVES_TOO_LONG);
    if (!read_numbers(reader, COMMANDS[which].numbers, is_relative, numbers)) return false;
    add_command(reader, command, numbers);
    if (command == 'M') command = 'L';
    accept(reader, ",");
    skip_spaces(reader);
    repeats = command != 'Z' && peek(reader) && strchr("0123456789+-.", peek(reader));
  } while (repeats);
  return true;
}

bool path_data_read(const char *text, size_t length, Curves *curves, Error *error) {
  const char *start = string_skip_bom(text);
  Reader reader = {start, start, text + length, curves, 'M', {0}, error};
  for (skip_spaces(&reader); reader.at < reader.end;)
    if (!read_command(&reader)) return false;
  return true;
}
