// A moment is a list of 64-bit words. It is stored as a mask of those that differ from a guess made from the
// moment before, and then each difference, all as variable-length integers.
#include "formats/take/moments.h"

enum { BLOCK_MOMENTS = 256 };

#define AT(field) offsetof(Moment, field)

// Those that change most come first, which keeps the mask short, and each follows what its guess reads.
static const size_t NUMBERS[] = {
    AT(step),
    AT(time),
    AT(unix_time),
    AT(date[3]),
    AT(input.mouse[0]),
    AT(input.mouse[1]),
    AT(input.drag[0]),
    AT(input.drag[1]),
    AT(input.held_at[0]),
    AT(input.held_at[1]),
    AT(input.scroll[0]),
    AT(input.scroll[1]),
    AT(input.clicked_at[0]),
    AT(input.clicked_at[1]),
    AT(date[0]),
    AT(date[1]),
    AT(date[2]),
    AT(pixels[0]),
    AT(pixels[1]),
    AT(density),
};

static const struct {
  size_t offset, count;
} FLAGS[] = {{AT(input.down), 64},        {AT(input.down[64]), 64},    {AT(input.pressed), 64},
             {AT(input.pressed[64]), 64}, {AT(input.released), 64},    {AT(input.released[64]), 64},
             {AT(input.toggled), 64},     {AT(input.toggled[64]), 64}, {AT(input.has_moved), 1},
             {AT(input.has_clicked), 1}};

_Static_assert(INPUT_MAX_BUTTONS == 128, "FLAGS covers every button");

enum { WORDS = COUNT_OF(NUMBERS) + COUNT_OF(FLAGS) };

static uint64_t bits_of(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static uint64_t word_of(const Moment *moment, size_t word) {
  const char *bytes = (const char *)moment;
  if (word < COUNT_OF(NUMBERS)) return bits_of(*(const double *)(bytes + NUMBERS[word]));
  word -= COUNT_OF(NUMBERS);
  const bool *flags = (const bool *)(bytes + FLAGS[word].offset);
  uint64_t bits = 0;
  if (memchr(flags, true, FLAGS[word].count))
    for (size_t i = 0; i < FLAGS[word].count; i++) bits |= (uint64_t)flags[i] << i;
  return bits;
}

static void set_word(Moment *moment, size_t word, uint64_t bits) {
  char *bytes = (char *)moment;
  if (word < COUNT_OF(NUMBERS)) {
    memcpy(bytes + NUMBERS[word], &bits, sizeof bits);
    return;
  }
  word -= COUNT_OF(NUMBERS);
  for (size_t i = 0; i < FLAGS[word].count; i++) ((bool *)(bytes + FLAGS[word].offset))[i] = bits >> i & 1;
}

static uint64_t guess(const Moment *before, const Moment *now, size_t word) {
  const Input *input = &now->input;
  switch (word < COUNT_OF(NUMBERS) ? NUMBERS[word] : SIZE_MAX) {
  case AT(time): return bits_of(before->time + now->step);
  case AT(unix_time): return bits_of(before->unix_time + now->step);
  case AT(date[3]): return bits_of(before->date[3] + (now->unix_time - before->unix_time));
  case AT(input.drag[0]):
  case AT(input.drag[1]): {
    int axis = NUMBERS[word] == AT(input.drag[1]);
    return bits_of(input_mouse_is_held(&before->input) ? input->mouse[axis] - before->input.mouse[axis] : 0);
  }
  case AT(input.held_at[0]):
  case AT(input.held_at[1]): {
    int axis = NUMBERS[word] == AT(input.held_at[1]);
    return bits_of(before->input.down[INPUT_MOUSE_LEFT] ? input->mouse[axis] : before->input.held_at[axis]);
  }
  default: return word_of(before, word);
  }
}

static void put_integer(Moments *moments, uint64_t value) {
  for (; value >= 128; value >>= 7) ARRAY_PUSH(moments->bytes, (uint8_t)(value | 128));
  ARRAY_PUSH(moments->bytes, (uint8_t)value);
}

static uint64_t get_integer(const Moments *moments, size_t *position) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = moments->bytes.items[(*position)++];
    value |= (uint64_t)(byte & 127) << shift;
    if (byte < 128) return value;
  }
}

// A clock differs from its guess in the low bits, and the mouse, which is mostly on whole pixels, in the
// high.
static uint64_t short_end_first(uint64_t difference, size_t word) {
  return word < COUNT_OF(NUMBERS) && NUMBERS[word] >= AT(pixels) ? __builtin_bswap64(difference) : difference;
}

void moments_append(Moments *moments, const Moment *moment) {
  if (moments->count++ % BLOCK_MOMENTS == 0) {
    ARRAY_PUSH(moments->blocks, moments->bytes.count);
    moments->last = (Moment){0};
  }
  uint64_t differences[WORDS], mask = 0;
  for (size_t word = 0; word < WORDS; word++) {
    differences[word] = word_of(moment, word) ^ guess(&moments->last, moment, word);
    mask |= (uint64_t)(differences[word] != 0) << word;
  }
  put_integer(moments, mask);
  for (size_t word = 0; word < WORDS; word++)
    if (differences[word]) put_integer(moments, short_end_first(differences[word], word));
  moments->last = *moment;
}

static void read_next(Moments *moments) {
  Moment *now = &moments->read.moment;
  if (moments->read.count++ % BLOCK_MOMENTS == 0) *now = (Moment){0};
  Moment before = *now;
  uint64_t mask = get_integer(moments, &moments->read.end);
  for (size_t word = 0; word < WORDS; word++) {
    uint64_t difference =
        mask >> word & 1 ? short_end_first(get_integer(moments, &moments->read.end), word) : 0;
    if (difference || word < COUNT_OF(NUMBERS)) set_word(now, word, difference ^ guess(&before, now, word));
  }
}

const Moment *moments_get(Moments *moments, int index) {
  int block_start = index - index % BLOCK_MOMENTS;
  if (moments->read.count > index + 1 || moments->read.count <= block_start) {
    moments->read.count = block_start;
    moments->read.end = moments->blocks.items[index / BLOCK_MOMENTS];
  }
  while (moments->read.count <= index) read_next(moments);
  return &moments->read.moment;
}

void moments_truncate(Moments *moments, int count) {
  if (count >= moments->count) return;
  if (count == 0) {
    moments_free(moments);
    return;
  }
  moments->last = *moments_get(moments, count - 1);
  moments->bytes.count = moments->read.end;
  moments->blocks.count = (size_t)(count - 1) / BLOCK_MOMENTS + 1;
  moments->count = count;
}

Moments moments_copy(const Moments *moments) {
  if (moments->count == 0) return (Moments){0};
  Moments copy = *moments;
  copy.bytes.items = memory_copy(moments->bytes.items, copy.bytes.capacity = copy.bytes.count);
  copy.blocks.items =
      memory_copy(moments->blocks.items, (copy.blocks.capacity = copy.blocks.count) * sizeof(size_t));
  return copy;
}

void moments_free(Moments *moments) {
  ARRAY_FREE(moments->bytes);
  ARRAY_FREE(moments->blocks);
  *moments = (Moments){0};
}
