// Decoding, against files laid out by hand or by other encoders; saving, against libpng's reader.
#include "formats/image/image.h"
#include "base/memory.h"
#include "base/path.h"
#include "obj_scratch.h"

#include <math.h>
#include <png.h>
#include <stb_image_write.h>
#include <webp/encode.h>

enum { WIDTH = 24, HEIGHT = 16, MAX_SIDE = 4096 };

#define BYTES(literal) literal, sizeof(literal) - 1
#define ADD(literal) text_append(&file, BYTES(literal))

static uint8_t picture[HEIGHT][WIDTH][4];
static Text file;
static Image image;
static Error error;

static bool decode(const void *bytes, size_t size, const char *name) {
  free(image.pixels);
  void *exact = memory_copy(bytes, size); // so that a sanitizer sees a read past the end
  bool decoded = image_decode(&image, exact, size, name, MAX_SIDE, &error);
  free(exact);
  return decoded;
}

static void assert_refused(const void *bytes, size_t size, const char *name, const char *cause) {
  assert_false(decode(bytes, size, name));
  assert_contains(error.message, cause);
  assert_string_equal(error.file, name);
  assert_null(image.pixels);
}

static size_t image_size(void) { return (size_t)image.width * image.height * image_pixel_bytes(image.depth); }

// Decodes `file`, after checking that every shorter length gives an error or the very same picture.
static void decode_at_every_length(const char *name) {
  if (!decode(file.chars, file.length, name)) fail_msg("%s: %s", name, error.message);
  size_t size = image_size();
  void *whole = memory_copy(image.pixels, size);
  for (size_t length = 0; length <= file.length; length++) {
    if (!decode(file.chars, length, name)) continue;
    assert_int_equal(image_size(), size);
    assert_memory_equal(image.pixels, whole, size);
  }
  free(whole);
  file.length = 0;
}

static void assert_pixels(int width, int height, const void *expected) {
  assert_true(image.width == width && image.height == height);
  assert_memory_equal(image.pixels, expected, image_size());
}

static void append(void *text, void *bytes, int size) { text_append(text, bytes, (size_t)size); }

TEST(lossless_formats_give_the_exact_picture_or_an_error) {
  stbi_write_png_to_func(append, &file, WIDTH, HEIGHT, 4, picture, 0);
  decode_at_every_length("a png with the wrong name.tga");
  assert_pixels(WIDTH, HEIGHT, picture);
  stbi_write_bmp_to_func(append, &file, WIDTH, HEIGHT, 4, picture);
  decode_at_every_length("a.bmp");
  assert_pixels(WIDTH, HEIGHT, picture);
  for (stbi_write_tga_with_rle = 0; stbi_write_tga_with_rle < 2; stbi_write_tga_with_rle++) {
    stbi_write_tga_to_func(append, &file, WIDTH, HEIGHT, 4, picture);
    decode_at_every_length("a.TGA");
    assert_pixels(WIDTH, HEIGHT, picture);
  }
  uint8_t *webp;
  size_t size = WebPEncodeLosslessRGBA((const uint8_t *)picture, WIDTH, HEIGHT, 4 * WIDTH, &webp);
  append(&file, webp, (int)size);
  WebPFree(webp);
  decode_at_every_length("a.webp");
  assert_pixels(WIDTH, HEIGHT, picture);
}

static void make_jpeg(char orientation) {
  Text plain = {0};
  stbi_write_jpg_to_func(append, &plain, WIDTH, HEIGHT, 4, picture, 100);
  file.length = 0;
  ADD("\xFF\xD8\xFF\xE1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0");
  text_append(&file, &orientation, 1);
  ADD("\0\0\0\0\0\0");
  text_append(&file, plain.chars + 2, plain.length - 2);
  free(plain.chars);
}

TEST(jpeg_is_turned_as_exif_says) {
  enum { R = WIDTH - 1, B = HEIGHT - 1 };
  // The stored x and y of the upright picture's top left and top right corners.
  const int corners[8][2][2] = {{{0, 0}, {R, 0}}, {{R, 0}, {0, 0}}, {{R, B}, {0, B}}, {{0, B}, {R, B}},
                                {{0, 0}, {0, B}}, {{0, B}, {0, 0}}, {{R, B}, {R, 0}}, {{R, 0}, {R, B}}};
  for (int i = 0; i < 8; i++) {
    make_jpeg((char)(i + 1));
    assert_true(decode(file.chars, file.length, "a.jpg"));
    assert_int_equal(image.width, i < 4 ? WIDTH : HEIGHT);
    for (int side = 0; side < 2; side++) {
      const uint8_t *actual = (uint8_t *)image.pixels + side * 4 * (image.width - 1);
      const uint8_t *expected = picture[corners[i][side][1]][corners[i][side][0]];
      for (int k = 0; k < 3; k++) assert_in_range(actual[k], expected[k] - 4, expected[k] + 4);
    }
  }
  decode_at_every_length("a.jpg");
}

TEST(png_keeps_16_bits) {
  const uint16_t samples[] = {1, 0x1234, 0xFEDC, 0xFFFF, 0x8001, 0x7FFE, 3, 0xFFFF};
  png_image png = {
      .version = PNG_IMAGE_VERSION, .width = 2, .height = 1, .format = PNG_FORMAT_LINEAR_RGB_ALPHA};
  char bytes[512];
  size_t size = sizeof bytes;
  assert_true(png_image_write_to_memory(&png, bytes, &size, 0, samples, 0, NULL));
  text_append(&file, bytes, size);
  decode_at_every_length("a.png");
  assert_int_equal(image.depth, IMAGE_UINT16);
  assert_pixels(2, 1, samples);
}

TEST(gif_leaves_the_margin_of_a_small_frame_clear) {
  ADD("GIF89a\2\0\1\0\x80\1\0\x10\x20\x30\x40\x50\x60!\xFE\2hi\0,\1\0\0\0\1\0\1\0\0\2\2\x44\1\0;");
  decode_at_every_length("a.gif");
  assert_pixels(2, 1, "\0\0\0\0\x10\x20\x30\xFF");
}

TEST(tga_may_run_right_to_left_with_an_unused_fourth_byte) {
  ADD("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\x20\x10\3\2\1\0\6\5\4\0");
  decode_at_every_length("a.tga");
  assert_pixels(2, 1, "\4\5\6\xFF\1\2\3\xFF");
}

TEST(bmp_reads_with_the_os2_header_and_the_56_byte_one) {
  ADD("BM\0\0\0\0\0\0\0\0\x20\0\0\0\x0C\0\0\0\2\0\1\0\1\0\1\0\3\2\1\6\5\4\x80\0\0\0");
  decode_at_every_length("a.bmp");
  assert_pixels(2, 1, "\4\5\6\xFF\1\2\3\xFF");
  ADD("BM\0\0\0\0\0\0\0\0\x46\0\0\0\x38\0\0\0\1\0\0\0\1\0\0\0\1\0\x20\0\3\0\0\0");
  text_append(&file, (char[20]){0}, 20);
  ADD("\0\0\0\xFF\0\0\xFF\0\0\xFF\0\0\xFF\0\0\0\4\3\2\1");
  decode_at_every_length("a.bmp");
  assert_pixels(1, 1, "\1\2\3\4");
}

#define HDR_HEADER "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

TEST(hdr_is_float_whether_flat_or_in_runs) {
  ADD(HDR_HEADER "-Y 1 +X 1\n\x80\x40\x20\x83");
  decode_at_every_length("a.hdr");
  assert_int_equal(image.depth, IMAGE_FLOAT);
  assert_pixels(1, 1, (float[]){4, 2, 1, 1});
  ADD(HDR_HEADER "-Y 1 +X 8\n\2\2\0\x08\x88\x80\x87\x40\1\x60\x88\x20\x88\x81");
  decode_at_every_length("a.hdr");
  assert_memory_equal((float *)image.pixels + 24, ((float[]){1, 0.5, 0.25, 1, 1, 0.75, 0.25, 1}), 32);
}

TEST(other_formats_and_variants_are_refused_by_name) {
  assert_refused(BYTES("P6 1 1 255 abc"), "a.ppm", "PPM");
  assert_refused(BYTES("II*\0\x08\0\0\0"), "a.png", "TIFF");
  assert_refused(BYTES("8BPS\0\1"), "a.tga", "PSD");
  assert_refused(BYTES("\0\0\0\x18\x66typheic"), "a.jpg", "HEIC");
  assert_refused(BYTES("hello"), "a.png", "not a PNG");
  assert_refused(BYTES(""), "a.png", "empty");
  assert_refused(BYTES(HDR_HEADER "+Y 1 +X 1\nabcd"), "a.hdr", "row order");
  assert_refused(BYTES("\xFF\xD8\xFF\xC9\0\x08\x08\0\1\0\1\1"), "a.jpg", "arithmetic");
}

TEST(a_size_past_the_limit_is_refused) {
  Image large;
  stbi_write_png_to_func(append, &file, WIDTH, HEIGHT, 4, picture, 0);
  assert_false(image_decode(&large, file.chars, file.length, "a.png", WIDTH - 1, &error));
  assert_contains(error.message, "24 by 16: the limit is 23");
  file.chars[17] = file.chars[21] = 1;
  assert_false(image_decode(&large, file.chars, file.length, "a.png", 1 << 20, &error));
  assert_contains(error.message, "pixels in all");
  file.length = 0;
}

static void assert_saved_png(Image source, png_uint_32 format, const void *expected, size_t size) {
  assert_true(image_save(&source, scratch_path("out.PNG"), &error));
  png_image png = {.version = PNG_IMAGE_VERSION};
  assert_true(png_image_begin_read_from_file(&png, scratch_path("out.PNG")));
  assert_int_equal(png.format, format);
  uint8_t samples[sizeof picture];
  assert_true(png_image_finish_read(&png, NULL, samples, 0, NULL));
  assert_memory_equal(samples, expected, size);
}

TEST(saved_png_has_alpha_only_when_needed) {
  assert_saved_png((Image){WIDTH, HEIGHT, IMAGE_UINT8, picture}, PNG_FORMAT_RGBA, picture, sizeof picture);
  assert_saved_png((Image){1, 2, IMAGE_FLOAT, (float[]){0.2F, -1, 7, 1, NAN, 0.4F, 0.6F, 2}}, PNG_FORMAT_RGB,
                   BYTES("\x33\0\xFF\0\x66\x99"));
  assert_saved_png((Image){1, 1, IMAGE_UINT16, (uint16_t[]){0x1212, 0x3434, 0xFFFF, 0x8080}}, PNG_FORMAT_RGBA,
                   BYTES("\x12\x34\xFF\x80"));
}

TEST(saved_hdr_keeps_values_over_one) {
  assert_true(image_save(&(Image){1, 1, IMAGE_FLOAT, (float[]){4, 2, -1, 1}}, scratch_path("a.hdr"), &error));
  Blob saved;
  assert_true(file_read(scratch_path("a.hdr"), 1000, &saved, &error));
  assert_memory_equal(saved.bytes + saved.size - 4, "\x80\x40\0\x83", 4);
  free(saved.bytes);
}

TEST(saving_reports_a_bad_name_or_place) {
  Image source = {WIDTH, HEIGHT, IMAGE_UINT8, picture};
  assert_false(image_save(&source, scratch_path("a.jpg"), &error));
  assert_contains(error.message, ".png, .exr or .hdr");
  assert_false(image_save(&source, scratch_path("absent/a.png"), &error));
  assert_contains(error.message, "cannot write");
}

TEST(names_and_flips) {
  assert_true(image_is_image_path("a b/Photo.JPEG") && !image_is_image_path("a.png/model.obj"));
  uint16_t samples[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
  image_flip(&(Image){1, 3, IMAGE_UINT16, samples});
  assert_memory_equal(samples, ((uint16_t[]){9, 10, 11, 12, 5, 6, 7, 8, 1, 2, 3, 4}), sizeof samples);
}

static double sample(size_t index) {
  if (image.depth == IMAGE_UINT8) return ((uint8_t *)image.pixels)[index];
  if (image.depth == IMAGE_UINT16) return ((uint16_t *)image.pixels)[index] / 257.0;
  return ((float *)image.pixels)[index] * 255.0;
}

static void assert_means(const char *name, int width, int height, const double *expected, int channels) {
  for (int channel = 0; channel < channels; channel++) {
    double sum = 0;
    for (int y = 0; y < height; y++)
      for (int x = 0; x < width; x++) sum += sample(4 * ((size_t)y * image.width + x) + channel);
    double mean = sum / width / height;
    if (fabs(mean - expected[channel]) > 1.5)
      fail_msg("%s has a mean of %g in channel %d", name, mean, channel);
  }
}

static void assert_public_image(const char *name, const double *expected) {
  char *path = path_join("../shared/data/images", name);
  Blob blob;
  assert_true(file_read(path, IMAGE_MAX_FILE_BYTES, &blob, &error));
  if (strstr(name, "pal8rle.bmp") || strstr(name, "depth16.ppm")) {
    assert_refused(blob.bytes, blob.size, name, path_has_extension(name, "bmp") ? "RLE" : "PPM");
  } else {
    if (!decode(blob.bytes, blob.size, name)) fail_msg("%s: %s", name, error.message);
    assert_true(image.width == expected[0] && image.height == expected[1]);
    assert_means(name, image.width, image.height, expected + 2, 4);
    assert_means(name, image.width / 2 + (image.width == 1), image.height / 2 + (image.height == 1),
                 expected + 6, 3);
  }
  free(blob.bytes);
  free(path);
}

TEST(public_images_match_their_table) {
  FILE *table = fopen("../shared/data/images/expected.tsv", "r");
  if (!table) {
    skip();
    return;
  }
  char name[256];
  for (double expected[9]; read_row(table, name, expected, 9);) assert_public_image(name, expected);
  fclose(table);
}

static int set_up(void **state) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      memcpy(picture[y][x], (uint8_t[]){30 + x / 3 * 20, 40 + y * 10, 90, 200 - y}, 4);
  return make_scratch(state);
}

static int clean_up(void **state) {
  free(file.chars);
  free(image.pixels);
  return remove_scratch(state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lossless_formats_give_the_exact_picture_or_an_error),
      cmocka_unit_test(jpeg_is_turned_as_exif_says),
      cmocka_unit_test(png_keeps_16_bits),
      cmocka_unit_test(gif_leaves_the_margin_of_a_small_frame_clear),
      cmocka_unit_test(tga_may_run_right_to_left_with_an_unused_fourth_byte),
      cmocka_unit_test(bmp_reads_with_the_os2_header_and_the_56_byte_one),
      cmocka_unit_test(hdr_is_float_whether_flat_or_in_runs),
      cmocka_unit_test(other_formats_and_variants_are_refused_by_name),
      cmocka_unit_test(a_size_past_the_limit_is_refused),
      cmocka_unit_test(saved_png_has_alpha_only_when_needed),
      cmocka_unit_test(saved_hdr_keeps_values_over_one),
      cmocka_unit_test(saving_reports_a_bad_name_or_place),
      cmocka_unit_test(names_and_flips),
      cmocka_unit_test(public_images_match_their_table),
  };
  return cmocka_run_group_tests(tests, set_up, clean_up);
}
