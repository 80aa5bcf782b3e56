# A small ffmpeg.exe and ffprobe.exe for the tests, from Debian's source. They are no part of the zip.

SOURCE := $(abspath $(dir $(BUILD))sources/ffmpeg)
FOLDER := $(BUILD)/ffmpeg
# Variables from Luster's command line would replace ffmpeg's own.
MAKEOVERRIDES :=

# What the examples' video and music need, and what MP4 does where there is no libx264.
PARTS := protocol=file,pipe demuxer=ivf,matroska,mov,ogg,pcm_f32le,rawvideo,wav muxer=matroska,mp4,null,pcm_f32le \
  decoder=aac,mpeg4,pcm_f32le,rawvideo,vorbis,vp9 encoder=aac,mpeg4,pcm_f32le,rawvideo parser=mpeg4video,vp9 \
  filter=aformat,aresample,asetpts,format,pan,scale,select,setparams,setpts,settb,vflip

$(FOLDER)/ffmpeg.exe: mk/cross/windows_ffmpeg.mk
	@sh tools/fetch_source.sh $(dir $(SOURCE)) ffmpeg
	@echo '  make   $@'
	@mkdir -p $(FOLDER)
	@cd $(FOLDER) && $(SOURCE)/configure --target-os=mingw32 --arch=x86_64 --cross-prefix=x86_64-w64-mingw32- \
	  --cc=x86_64-w64-mingw32-gcc-posix --optflags=-Og --extra-cflags='-w -DWIN32_LEAN_AND_MEAN' --extra-ldflags=-static \
	  --disable-everything --enable-w32threads $(PARTS:%=--enable-%) --disable-asm --disable-autodetect \
	  --disable-avdevice --disable-debug --disable-doc --disable-network > configure.log
	@$(MAKE) --silent -C $(FOLDER) ffmpeg.exe ffprobe.exe > $(FOLDER)/make.log
	@touch $@
