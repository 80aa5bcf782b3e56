// A frame is a list of 64-bit words. It is stored as a mask of those that differ from a guess made from the
// frame before, and then each difference, all as variable-length integers.
#include "formats/take/take_frames.h"

enum { BLOCK_FRAMES = 256 };

#define AT(field) offsetof(TakeFrame, field)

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

// Most sketches use none of these bytes, so one more bit of the mask stands for them all. A list of the words
// among them that differ from the frame before then follows.
enum { RARE_START = AT(input.text), RARE_BYTES = AT(input.is_captured) - RARE_START };
_Static_assert(RARE_BYTES % sizeof(uint64_t) == 0, "they are whole words");

static uint64_t bits_of(double number) {
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static uint64_t word_of(const TakeFrame *frame, size_t word) {
  const char *bytes = (const char *)frame;
  if (word < COUNT_OF(NUMBERS)) return bits_of(*(const double *)(bytes + NUMBERS[word]));
  word -= COUNT_OF(NUMBERS);
  const bool *flags = (const bool *)(bytes + FLAGS[word].offset);
  uint64_t bits = 0;
  if (memchr(flags, true, FLAGS[word].count))
    for (size_t i = 0; i < FLAGS[word].count; i++) bits |= (uint64_t)flags[i] << i;
  return bits;
}

static void set_word(TakeFrame *frame, size_t word, uint64_t bits) {
  char *bytes = (char *)frame;
  if (word < COUNT_OF(NUMBERS)) {
    memcpy(bytes + NUMBERS[word], &bits, sizeof bits);
    return;
  }
  word -= COUNT_OF(NUMBERS);
  for (size_t i = 0; i < FLAGS[word].count; i++) ((bool *)(bytes + FLAGS[word].offset))[i] = bits >> i & 1;
}

static uint64_t guess(const TakeFrame *before, const TakeFrame *now, size_t word) {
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

static void put_integer(TakeFrames *frames, uint64_t value) {
  for (; value >= 128; value >>= 7) ARRAY_PUSH(frames->bytes, (uint8_t)(value | 128));
  ARRAY_PUSH(frames->bytes, (uint8_t)value);
}

static uint64_t get_integer(const TakeFrames *frames, size_t *position) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = frames->bytes.items[(*position)++];
    value |= (uint64_t)(byte & 127) << shift;
    if (byte < 128) return value;
  }
}

// A clock differs from its guess in the low bits, and the mouse, which is mostly on whole pixels, in the
// high.
static uint64_t short_end_first(uint64_t difference, size_t word) {
  return word < COUNT_OF(NUMBERS) && NUMBERS[word] >= AT(pixels) ? __builtin_bswap64(difference) : difference;
}

static uint64_t rare_word(const TakeFrame *frame, size_t word) {
  uint64_t bits;
  memcpy(&bits, (const char *)frame + RARE_START + word * sizeof bits, sizeof bits);
  return bits;
}

static void put_rare_words(TakeFrames *frames, const TakeFrame *frame) {
  for (size_t word = 0; word < RARE_BYTES / sizeof(uint64_t); word++) {
    if (rare_word(frame, word) == rare_word(&frames->last, word)) continue;
    put_integer(frames, word + 1);
    put_integer(frames, rare_word(frame, word));
  }
  put_integer(frames, 0);
}

static void get_rare_words(TakeFrames *frames, TakeFrame *frame) {
  for (uint64_t number; (number = get_integer(frames, &frames->read.end));) {
    uint64_t bits = get_integer(frames, &frames->read.end);
    memcpy((char *)frame + RARE_START + (number - 1) * sizeof bits, &bits, sizeof bits);
  }
}

void take_frames_append(TakeFrames *frames, const TakeFrame *frame) {
  if (frames->count++ % BLOCK_FRAMES == 0) {
    ARRAY_PUSH(frames->blocks, frames->bytes.count);
    frames->last = (TakeFrame){0};
  }
  uint64_t differences[WORDS], mask = 0;
  for (size_t word = 0; word < WORDS; word++) {
    differences[word] = word_of(frame, word) ^ guess(&frames->last, frame, word);
    mask |= (uint64_t)(differences[word] != 0) << word;
  }
  bool has_rare =
      memcmp((const char *)frame + RARE_START, (char *)&frames->last + RARE_START, RARE_BYTES) != 0;
  put_integer(frames, mask | (uint64_t)has_rare << WORDS);
  for (size_t word = 0; word < WORDS; word++)
    if (differences[word]) put_integer(frames, short_end_first(differences[word], word));
  if (has_rare) put_rare_words(frames, frame);
  frames->last = *frame;
}

static void read_next(TakeFrames *frames) {
  TakeFrame *now = &frames->read.frame;
  if (frames->read.count++ % BLOCK_FRAMES == 0) *now = (TakeFrame){0};
  TakeFrame before = *now;
  uint64_t mask = get_integer(frames, &frames->read.end);
  for (size_t word = 0; word < WORDS; word++) {
    uint64_t difference =
        mask >> word & 1 ? short_end_first(get_integer(frames, &frames->read.end), word) : 0;
    if (difference || word < COUNT_OF(NUMBERS)) set_word(now, word, difference ^ guess(&before, now, word));
  }
  if (mask >> WORDS) get_rare_words(frames, now);
}

const TakeFrame *take_frames_get(TakeFrames *frames, int index) {
  int block_start = index - index % BLOCK_FRAMES;
  if (frames->read.count > index + 1 || frames->read.count <= block_start) {
    frames->read.count = block_start;
    frames->read.end = frames->blocks.items[index / BLOCK_FRAMES];
  }
  while (frames->read.count <= index) read_next(frames);
  return &frames->read.frame;
}

void take_frames_truncate(TakeFrames *frames, int count) {
  if (count >= frames->count) return;
  if (count == 0) {
    take_frames_free(frames);
    return;
  }
  frames->last = *take_frames_get(frames, count - 1);
  frames->bytes.count = frames->read.end;
  frames->blocks.count = (size_t)(count - 1) / BLOCK_FRAMES + 1;
  frames->count = count;
}

TakeFrames take_frames_copy(const TakeFrames *frames) {
  if (frames->count == 0) return (TakeFrames){0};
  TakeFrames copy = *frames;
  copy.bytes.items = memory_copy(frames->bytes.items, copy.bytes.capacity = copy.bytes.count);
  copy.blocks.items =
      memory_copy(frames->blocks.items, (copy.blocks.capacity = copy.blocks.count) * sizeof(size_t));
  return copy;
}

void take_frames_free(TakeFrames *frames) {
  ARRAY_FREE(frames->bytes);
  ARRAY_FREE(frames->blocks);
  *frames = (TakeFrames){0};
}
