#include "formats/osc/packet.h"

#include "base/literal.h"
#include "base/utf8.h"
#include "formats/take/reading_values.h"
#include "os/program.h"

#include <ctype.h>
#include <lo/lo.h>
#include <math.h>

enum { BUNDLE_HEAD = 16, MAX_DEPTH = 8 };

static union {
  struct {
    __typeof__(lo_message_deserialise) *deserialise;
    __typeof__(lo_message_get_types) *get_types;
    __typeof__(lo_message_get_argv) *get_argv;
    __typeof__(lo_message_free) *free;
  };
  void *functions[4];
} lo;

bool osc_packet_prepare(Error *error) {
  static const char *const NAMES[] = {"lo_message_deserialise", "lo_message_get_types", "lo_message_get_argv",
                                      "lo_message_free", NULL};
  return program_load_library(LIBLO_FILE, NAMES, lo.functions, error);
}

// Text reaches the terminal in messages, so it may hold no control characters.
static bool read_text(const char *text, OscValue *value) {
  size_t length = strlen(text);
  for (size_t i = 0; i < length; i++)
    if (iscntrl((unsigned char)text[i]) && text[i] != '\n' && text[i] != '\t') return false;
  if (length >= OSC_MAX_TEXT || utf8_find_invalid(text, length)) return false;
  value->type = OSC_TEXT;
  memcpy(value->text, text, length + 1);
  return true;
}

// liblo leaves its arguments aligned to four bytes only.
static bool read_value(char type, const void *argument, OscValue *value) {
  union {
    int32_t i;
    int64_t h;
    float f;
    double d;
  } number = {0};
  if (type == LO_STRING || type == LO_SYMBOL) return read_text(argument, value);
  if (strchr("icfhd", type)) memcpy(&number, argument, strchr("hd", type) ? 8 : 4);
  value->type = strchr("ich", type) ? OSC_WHOLE : strchr("fd", type) ? OSC_NUMBER : OSC_BOOLEAN;
  switch (type) {
  case LO_INT32:
  case LO_CHAR: value->number = number.i; break;
  case LO_INT64: value->number = fmax(fmin((double)number.h, 0x1p53), -0x1p53); break;
  case LO_FLOAT: value->number = isfinite(number.f) ? literal_shortest(number.f) : NAN; break;
  case LO_DOUBLE: value->number = number.d; break;
  default: value->number = type == LO_TRUE || type == LO_INFINITUM;
  }
  return isfinite(value->number);
}

static bool is_address(const char *address) {
  size_t length = 0;
  while (isgraph((unsigned char)address[length]) || address[length] == ' ') length++;
  return *address == '/' && !address[length] && length < OSC_MAX_ADDRESS;
}

static void read_message(char *bytes, size_t size, void (*take)(const char *address, const char *values)) {
  lo_message message = lo.deserialise(bytes, size, NULL);
  if (!message) return;
  const char *types = lo.get_types(message);
  bool good = is_address(bytes) && strlen(types) <= OSC_MAX_VALUES;
  Text values = {0};
  text_add(&values, "");
  for (size_t i = 0; good && types[i]; i++) {
    OscValue value;
    if ((good = read_value(types[i], lo.get_argv(message)[i], &value))) osc_value_print(&values, &value);
  }
  if (good && values.length <= READING_MAX_BYTES) take(bytes, values.chars);
  free(values.chars);
  lo.free(message);
}

static void read_element(char *bytes, size_t size, int depth,
                         void (*take)(const char *address, const char *values)) {
  if (size == 0 || size % 4) return;
  if (*bytes == '/') read_message(bytes, size, take);
  if (size < BUNDLE_HEAD || memcmp(bytes, "#bundle", sizeof "#bundle") != 0 || depth == MAX_DEPTH) return;
  for (size_t at = BUNDLE_HEAD, length; at + 4 <= size; at += length) {
    length = 0;
    for (int i = 0; i < 4; i++) length = length << 8 | (uint8_t)bytes[at++];
    if (length > size - at || length % 4) return;
    read_element(bytes + at, length, depth + 1, take);
  }
}

void osc_packet_read(char *bytes, size_t size, void (*take)(const char *address, const char *values)) {
  read_element(bytes, size, 0, take);
}
