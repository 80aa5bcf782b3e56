#include "formats/osc/packet.h"

#include "base/literal.h"
#include "base/utf8.h"
#include "formats/osc/message.h"
#include "formats/take/reading_values.h"

#include <ctype.h>
#include <math.h>

enum { BUNDLE_HEAD = 16, MAX_DEPTH = 8 };

typedef struct {
  Text text;
  int count;
} Values;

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

static bool read_value(char type, const void *argument, OscValue *value) {
  union {
    int32_t i;
    int64_t h;
    float f;
    double d;
  } number = {0};
  if (type == 's' || type == 'S') return read_text(argument, value);
  if (strchr("icfhd", type)) memcpy(&number, argument, strchr("hd", type) ? 8 : 4);
  value->type = strchr("ich", type) ? OSC_WHOLE : strchr("fd", type) ? OSC_NUMBER : OSC_BOOLEAN;
  switch (type) {
  case 'i':
  case 'c': value->number = number.i; break;
  case 'h': value->number = fmax(fmin((double)number.h, 0x1p53), -0x1p53); break;
  case 'f': value->number = isfinite(number.f) ? literal_shortest(number.f) : NAN; break;
  case 'd': value->number = number.d; break;
  default: value->number = type == 'T' || type == 'I';
  }
  return isfinite(value->number);
}

static bool is_address(const char *address) {
  size_t length = 0;
  while (isgraph((unsigned char)address[length]) || address[length] == ' ') length++;
  return *address == '/' && !address[length] && length < OSC_MAX_ADDRESS;
}

static bool add_value(void *context, char type, const void *argument) {
  Values *values = context;
  OscValue value;
  if (++values->count > OSC_MAX_VALUES || !read_value(type, argument, &value)) return false;
  osc_value_print(&values->text, &value);
  return true;
}

static void read_message(char *bytes, size_t size, void (*take)(const char *address, const char *values)) {
  Values values = {0};
  text_add(&values.text, "");
  if (osc_message_read(bytes, size, add_value, &values) && is_address(bytes) &&
      values.text.length <= READING_MAX_BYTES)
    take(bytes, values.text.chars);
  free(values.text.chars);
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
