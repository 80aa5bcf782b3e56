#include "formats/image/image.h"

#include "base/memory.h"
#include "base/path.h"
#include "formats/image/image_format.h"

#define READABLE_FORMATS "PNG, JPEG, TGA, BMP, GIF, HDR, OpenEXR or WebP"
#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1

typedef struct {
  const char *name;
  size_t offset;
  const char *signature;
  size_t signature_size;
  bool (*inspect)(ImageFile *file); // NULL for a format that is only recognised
  void *(*decode)(const ImageFile *file);
} Format;

static const Format FORMATS[] = {
    {"PNG", SIGNATURE(0, "\x89PNG"), image_inspect_png, image_decode_stb},
    {"JPEG", SIGNATURE(0, "\xFF\xD8"), image_inspect_jpeg, image_decode_stb},
    {"GIF", SIGNATURE(0, "GIF8"), image_inspect_gif, image_decode_gif},
    {"BMP", SIGNATURE(0, "BM"), image_inspect_bmp, image_decode_bmp},
    {"HDR", SIGNATURE(0, "#?R"), image_inspect_hdr, image_decode_stb},
    {"OpenEXR", SIGNATURE(0, "v/1\x01"), image_inspect_exr, image_decode_exr},
    {"WebP", SIGNATURE(8, "WEBP"), image_inspect_webp, image_decode_webp},
};

static const Format TGA = {"TGA", SIGNATURE(0, ""), image_inspect_tga, image_decode_tga};

#define FOREIGN(name, offset, bytes)                                                                         \
  { name, SIGNATURE(offset, bytes), NULL, NULL }

static const Format FOREIGN_FORMATS[] = {
    FOREIGN("TIFF", 0, "II*\0"),
    FOREIGN("TIFF", 0, "MM\0*"),
    FOREIGN("BigTIFF", 0, "II+\0"),
    FOREIGN("Photoshop PSD", 0, "8BPS"),
    FOREIGN("GIMP XCF", 0, "gimp xcf"),
    FOREIGN("DDS", 0, "DDS "),
    FOREIGN("KTX", 1, "KTX "),
    FOREIGN("QOI", 0, "qoif"),
    FOREIGN("AVIF", 4, "ftypavi"),
    FOREIGN("HEIC", 4, "ftyphe"),
    FOREIGN("HEIF", 4, "ftypmif1"),
    FOREIGN("MP4 or QuickTime video", 4, "ftyp"),
    FOREIGN("JPEG XL", 0, "\xFF\x0A"),
    FOREIGN("JPEG XL", 4, "JXL "),
    FOREIGN("JPEG 2000", 4, "jP  "),
    FOREIGN("JPEG 2000", 0, "\xFF\x4F\xFF\x51"),
    FOREIGN("Netpbm PBM", 0, "P1"),
    FOREIGN("Netpbm PGM", 0, "P2"),
    FOREIGN("Netpbm PPM", 0, "P3"),
    FOREIGN("Netpbm PBM", 0, "P4"),
    FOREIGN("Netpbm PGM", 0, "P5"),
    FOREIGN("Netpbm PPM", 0, "P6"),
    FOREIGN("Netpbm PAM", 0, "P7"),
    FOREIGN("PFM", 0, "PF\n"),
    FOREIGN("PFM", 0, "Pf\n"),
    FOREIGN("ICO", 0, "\0\0\1\0"),
    FOREIGN("PCX", 0, "\x0A\x05\x01"),
    FOREIGN("SGI", 0, "\x01\xDA"),
    FOREIGN("PDF", 0, "%PDF"),
    FOREIGN("SVG", 0, "<svg"),
    FOREIGN("SVG or other XML", 0, "<?xml"),
    FOREIGN("HTML", 0, "<!DOCTYPE"),
    FOREIGN("HTML", 0, "<!doctype"),
    FOREIGN("Git LFS pointer", 0, "version https://git-lfs"),
};

static const Format *match(const ImageFile *file, const Format *formats, size_t count) {
  for (const Format *format = formats; format < formats + count; format++)
    if (image_has_bytes(file, format->offset, format->signature, format->signature_size)) return format;
  return NULL;
}

static bool seems_tga(const ImageFile *file) {
  static const char footer[] = "TRUEVISION-XFILE.";
  if (image_has_bytes(file, file->size - sizeof footer, footer, sizeof footer)) return true;
  return path_has_extension(file->path, "tga") && image_little_endian(file, 1, 1) <= 1;
}

static const Format *identify(const ImageFile *file) {
  const Format *format = match(file, FORMATS, COUNT_OF(FORMATS));
  if (format) return format;
  return seems_tga(file) ? &TGA : match(file, FOREIGN_FORMATS, COUNT_OF(FOREIGN_FORMATS));
}

bool image_decode(Image *image, const void *bytes, size_t size, const char *path, int max_side,
                  Error *error) {
  *image = (Image){0};
  if (size == 0) return error_at(error, path, 0, "the file is empty");
  if (size > IMAGE_MAX_FILE_BYTES)
    return error_at(error, path, 0, "the file is too large: the limit is %d MiB", IMAGE_MAX_FILE_BYTES >> 20);
  ImageFile file = {.bytes = bytes, .size = size, .path = path, .error = error};
  const Format *format = identify(&file);
  if (!format) return error_at(error, path, 0, "this is not a " READABLE_FORMATS " image");
  if (!format->inspect)
    return error_at(error, path, 0, "%s files are not supported: use " READABLE_FORMATS, format->name);
  file.format = format->name;
  if (!format->inspect(&file) || !image_check_size(&file, max_side)) return false;
  void *pixels = format->decode(&file);
  if (!pixels) return false;
  *image = (Image){(int)file.width, (int)file.height, file.depth, pixels};
  image_orient(image, file.orientation);
  return true;
}

bool image_is_image_path(const char *path) {
  static const char *const read[] = {"png", "jpg", "jpeg", "jfif", "tga", "bmp",
                                     "gif", "hdr", "exr",  "webp", NULL};
  static const char *const refused[] = {"dds", "ktx", "ktx2", "tif", "tiff", "svg", "avif", "heic", NULL};
  return path_has_any_extension(path, read) || path_has_any_extension(path, refused);
}

size_t image_pixel_bytes(ImageDepth depth) {
  static const size_t sizes[] = {[IMAGE_UINT8] = 4, [IMAGE_UINT16] = 8, [IMAGE_FLOAT] = 16};
  return sizes[depth];
}
