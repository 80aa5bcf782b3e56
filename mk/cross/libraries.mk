# Builds the libraries of another port from Debian's source packages, and includes mk/compile.mk.
# Whoever includes this sets PORT, BUILD, CC, AR and CFLAGS, and may add its own to LIBRARIES. Each is named after its
# source package. NAME.files are its sources, NAME.flags compile them, and NAME.public are the folders of its headers.

.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules

HOST_CC := cc
SOURCE_FOLDER ?= $(dir $(BUILD))sources
LIBRARIES += lua5.4 zlib libpng1.6 freetype harfbuzz fribidi libunistring libwebp libexif json-c utf8proc libuv1 \
  openexr kissfft
IMGUI := $(SOURCE_FOLDER)/imgui
# The wildcards below need the sources to be there.
$(shell sh tools/fetch_source.sh $(SOURCE_FOLDER) imgui $(LIBRARIES) >&2)
$(if $(filter 0,$(.SHELLSTATUS)),,$(error the source packages could not be fetched))

# A library's own build would generate some headers. Those that are the same everywhere come from its -dev package.
BORROWED += cglm xxhash.h unilbrk.h unistr.h unitypes.h unistring fribidi/fribidi-config.h json-c \
  OpenEXR/OpenEXRConfig.h OpenEXR/IlmThreadConfig.h Imath/ImathConfig.h Imath/half.h \
  Imath/ImathExport.h Imath/ImathNamespace.h Imath/ImathPlatform.h stb/stb_image.h stb/stb_image_write.h libexif
# These are included whether or not they say anything.
EMPTY_HEADERS := config.h lua5.4-deb-multiarch.h

# The files of a package that match some patterns and not others.
files_of = $(filter-out $3,$(patsubst $(SOURCE_FOLDER)/$1/%,%,$(wildcard $(2:%=$(SOURCE_FOLDER)/$1/%))))

lua5.4.files = $(call files_of,lua5.4,src/*.c,src/lua.c src/luac.c)
lua5.4.public := src
lua5.4.flags += -DLUA_COMPAT_5_3 -DDEB_HOST_MULTIARCH='""'

zlib.files = $(call files_of,zlib,*.c,gz%)
zlib.public := .

libpng1.6.files = $(call files_of,libpng1.6,png*.c,pngtest.c)
libpng1.6.public := .

FREETYPE_MODULES := truetype cff psaux psnames pshinter sfnt smooth autofit
freetype.files = $(foreach module,$(FREETYPE_MODULES),src/$(module)/$(module).c) src/gzip/ftgzip.c \
  $(patsubst %,src/base/ft%.c,base system init debug bitmap glyph mm synth)
freetype.public := include
freetype.flags := -DFT2_BUILD_LIBRARY -DFT_CONFIG_OPTION_SYSTEM_ZLIB -DFT_CONFIG_OPTION_USE_PNG \
  -DFT_CONFIG_MODULES_H='"$(CURDIR)/mk/cross/freetype_modules.h"'

harfbuzz.files := src/harfbuzz.cc
harfbuzz.public := src
harfbuzz.flags := -Os -fno-exceptions -fno-rtti -DHAVE_FREETYPE -DHB_NO_MT -DHB_NO_BUFFER_SERIALIZE \
  -DHB_NO_BUFFER_VERIFY -DHB_NO_DRAW -DHB_NO_MATH -DHB_NO_META -DHB_NO_OPEN -DHB_NO_STYLE -DHB_NO_SETLOCALE

fribidi.files = $(call files_of,fribidi,lib/*.c,lib/fribidi-char-sets% lib/fribidi-deprecated.c)
fribidi.public := lib
fribidi.flags := -DFRIBIDI_LIB_STATIC -DSTDC_HEADERS -DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_STRINGIZE

libunistring.files := lib/unilbrk/u8-possible-linebreaks.c lib/unilbrk/lbrktables.c lib/unistr/u8-mbtouc-unsafe.c \
  lib/unistr/u8-mbtouc-unsafe-aux.c
libunistring.flags := -iquote $(SOURCE_FOLDER)/libunistring/lib -DIN_LIBUNISTRING -DHAVE_INLINE -D_GL_UNUSED=

libwebp.files = $(call files_of,libwebp,src/dec/*.c src/demux/*.c src/dsp/*.c src/utils/*.c,\
  %_enc.c %_enc_utils.c src/dsp/enc% src/dsp/cost% src/dsp/ssim% src/dsp/lossless_enc% %_neon.c %_msa.c %_mips32.c \
  %_mips_dsp_r2.c)
libwebp.public := src
libwebp.flags := -I$(SOURCE_FOLDER)/libwebp

libexif.files = $(call files_of,libexif,libexif/*.c libexif/*/*.c)
libexif.flags := -I$(SOURCE_FOLDER)/libexif -DGETTEXT_PACKAGE='""' -DLOCALEDIR='""'

json-c.files = $(call files_of,json-c,*.c,libjson.c json_pointer.c)
json-c.flags := $(patsubst %,-DHAVE_%,DECL_INFINITY DECL_ISINF DECL_ISNAN DECL_NAN FCNTL_H INTTYPES_H LIMITS_H OPEN \
  REALLOC SNPRINTF STDARG_H STRDUP STRINGS_H STRNCASECMP SYS_STAT_H SYS_TYPES_H UNISTD_H VASPRINTF) -DSTDC_HEADERS \
  -DSIZEOF_INT=4 -DSIZEOF_LONG=__SIZEOF_LONG__ -DSIZEOF_LONG_LONG=8 -DSIZEOF_SIZE_T=__SIZEOF_SIZE_T__ \
  -DSIZEOF_SSIZE_T=__SIZEOF_SIZE_T__ -DSIZEOF_INT64_T=8

utf8proc.files := utf8proc.c
utf8proc.public := .

libuv1.public := include
libuv1.flags += -I$(SOURCE_FOLDER)/libuv1/src

openexr.files = $(call files_of,openexr,src/lib/OpenEXRCore/*.c)
openexr.public := src/lib/OpenEXRCore
openexr.flags := -DIMATH_HALF_NO_LOOKUP_TABLE

kissfft.files := kiss_fft.c kiss_fftr.c
kissfft.public := .

INCLUDE_FLAGS += -isystem $(BUILD)/generated/include/json-c \
  $(foreach name,$(LIBRARIES),$($(name).public:%=-isystem $(SOURCE_FOLDER)/$(name)/%)) \
  -DUTF8PROC_STATIC -DXXH_INLINE_ALL -DFRIBIDI_LIB_STATIC

include mk/compile.mk

$(GLAD): | $(GENERATED)/include/pnglibconf.h
$(GENERATED)/include/pnglibconf.h:
	@mkdir -p $(@D)
	@cd $(@D) && ln -sfn $(BORROWED:%=/usr/include/%) . && touch $(EMPTY_HEADERS)
	@cp $(SOURCE_FOLDER)/libpng1.6/scripts/pnglibconf.h.prebuilt $@

archives_of = $(1:%=$(BUILD)/libraries/%.a)

define library_rules
$(BUILD)/libraries/$1/%.o: $(SOURCE_FOLDER)/$1/% | $(GLAD)
	@mkdir -p $$(@D)
	$$(call step,cc,$1/$$*) $$(CC) -w -D_GNU_SOURCE $$(CFLAGS) $$($1.flags) -isystem $(GENERATED)/include \
	  $$(INCLUDE_FLAGS) -c -o $$@ $$<

$(call archives_of,$1): $$($1.files:%=$(BUILD)/libraries/$1/%.o)
	$$(call step,ar,$$@) rm -f $$@ && $$(AR) qcs $$@ $$^
endef
$(foreach name,$(LIBRARIES),$(eval $(call library_rules,$(name))))
