# The libraries that Windows needs beyond those of libraries.mk, which this includes.

PROGRAM_LIBRARIES := glfw3 libglu oscpack
IMPORTER_LIBRARIES := assimp draco tinygltf meshoptimizer
DEVICES_LIBRARIES := libsdl2 rtmidi
LIBRARIES := $(PROGRAM_LIBRARIES) $(IMPORTER_LIBRARIES) $(DEVICES_LIBRARIES)

libuv1.files = $(call files_of,libuv1,src/*.c src/win/*.c)
lua5.4.flags := -include runtime/os/windows/lua_settings.h

glfw3.files = $(call files_of,glfw3,src/win32_*.c) \
  $(patsubst %,src/%.c,context init input monitor vulkan window wgl_context egl_context osmesa_context)
glfw3.public := include
glfw3.flags := -D_GLFW_WIN32 -DUNICODE

libglu.files = $(call files_of,libglu,src/libtess/*.c,%/priorityq-heap.c)
libglu.public := include
libglu.flags = -I$(SOURCE_FOLDER)/libglu/src/include

oscpack.files := osc/OscReceivedElements.cpp osc/OscTypes.cpp
oscpack.public := .
oscpack.flags := -include runtime/formats/osc/windows/oscpack_types.h

tinygltf.files := tiny_gltf.cpp
tinygltf.public := .
tinygltf.flags := -O1
meshoptimizer.files := $(patsubst %,src/%.cpp,indexcodec vertexcodec vertexfilter)
meshoptimizer.public := src

# Most of the time for these two goes on their headers, so their files are compiled in a few batches.
draco.files := batch-decoder.cpp
draco.public := src
draco.flags := -O1 -DNDEBUG
draco.decoder = $(call files_of,draco,$(patsubst %,src/draco/%/*.cc,attributes compression compression/* \
  compression/*/* core mesh metadata point_cloud),%_test.cc %_test_utils.cc %encoder.cc %encoder_impl.cc %encode.cc \
  %encoding.cc %encoders_controller.cc %encoder_factory.cc %compression_options.cc %mesh_splitter.cc %mesh_utils.cc \
  %mesh_features.cc %mesh_are_equivalent.cc %mesh_cleanup.cc %mesh_stripifier.cc %_builder.cc)

# Those that are named alone would clash with the others of a batch.
assimp.files := $(patsubst %,batch-%.cpp,core steps fbx 3ds ply exporter) code/Common/Importer.cpp \
  code/AssetLib/FBX/FBXImporter.cpp code/AssetLib/FBX/FBXParser.cpp code/AssetLib/STL/STLLoader.cpp
assimp.public := include
assimp.core = $(call files_of,assimp,code/Common/*.cpp code/CApi/*.cpp code/Material/*.cpp,$(assimp.files) \
  %/ZipArchiveIOSystem.cpp %/Subdivision.cpp %/StandardShapes.cpp %/Bitmap.cpp)
assimp.steps = $(patsubst %,code/PostProcessing/%.cpp,ArmaturePopulate ConvertToLHProcess JoinVerticesProcess \
  LimitBoneWeightsProcess MakeVerboseFormat ProcessHelper ScaleProcess SortByPTypeProcess TriangulateProcess \
  ValidateDataStructure)
assimp.fbx = $(call files_of,assimp,code/AssetLib/FBX/*.cpp,code/AssetLib/FBX/FBXExport% $(assimp.files))
assimp.3ds := code/AssetLib/3DS/3DSConverter.cpp code/AssetLib/3DS/3DSLoader.cpp
assimp.ply := code/AssetLib/Ply/PlyLoader.cpp code/AssetLib/Ply/PlyParser.cpp
assimp.exporter := code/AssetLib/glTF/glTFCommon.cpp code/AssetLib/glTF2/glTF2Exporter.cpp
ASSIMP_KEPT := %_EXPORT $(patsubst %,\%_NO_%_IMPORTER,3DS FBX PLY STL) %_GLTF_EXPORTER %_GLTF2_EXPORTER \
  $(patsubst %,\%_NO_%_PROCESS,ARMATUREPOPULATE FLIPUVS FLIPWINDINGORDER GLOBALSCALE JOINVERTICES \
  LIMITBONEWEIGHTS MAKELEFTHANDED SORTBYPTYPE TRIANGULATE VALIDATEDS)
assimp.flags = -O1 -DNDEBUG -DASSIMP_BUILD_NO_OWN_ZLIB -DRAPIDJSON_HAS_STDSTRING -DRAPIDJSON_NOMEMBERITERATORCLASS \
  $(addprefix -I$(SOURCE_FOLDER)/assimp/,. code contrib/rapidjson/include) -I/usr/include/utf8cpp \
  $(addprefix -D,$(filter-out $(ASSIMP_KEPT),$(sort $(shell grep -oh 'ASSIMP_BUILD_NO_[A-Z0-9_]*' \
  $(patsubst %,$(SOURCE_FOLDER)/assimp/code/Common/%.cpp,ImporterRegistry Exporter PostStepRegistry)))))

# The exporter's headers are empty without the importer, which the registry is still not told of.
$(BUILD)/libraries/assimp/batch-exporter.cpp.o: private assimp.flags += -UASSIMP_BUILD_NO_GLTF_IMPORTER \
  -UASSIMP_BUILD_NO_GLTF2_IMPORTER

# Sound brings in SDL's events, and those its video, which is never started.
libsdl2.files = $(call files_of,libsdl2,$(patsubst %,src/%/*.c,. atomic audio audio/disk audio/dummy audio/wasapi \
  audio/winmm cpuinfo events file loadso/windows stdlib thread thread/windows timer timer/windows video),\
  %_egl.c %_vulkan_utils.c %_blit_auto.c %_blit_A.c %_blit_N.c %_RLEaccel.c %_keysym_to_scancode.c %/imKStoUCS.c) \
  src/core/windows/SDL_windows.c src/core/windows/SDL_immdevice.c src/render/SDL_render.c \
  src/thread/generic/SDL_syscond.c
libsdl2.public := include
libsdl2.flags := -O1 -DDECLSPEC= -include mk/cross/sdl_config.h

rtmidi.files := RtMidi.cpp
rtmidi.public := .
rtmidi.flags := -O1 -D__WINDOWS_MM__ -DUNICODE

include mk/cross/libraries.mk

# program_load_library finds its functions among the program's own.
kissfft.flags := -DKISS_FFT_SHARED -DKISS_FFT_BUILD
PROGRAM_LIBRARIES := $(filter-out $(IMPORTER_LIBRARIES) $(DEVICES_LIBRARIES),$(LIBRARIES))

BATCHES := $(foreach name,assimp draco,$(addprefix $(SOURCE_FOLDER)/$(name)/,$(filter batch-%,$($(name).files))))
$(BATCHES): mk/cross/windows_libraries.mk
	@printf '#include "%s"\n' $($(notdir $(@D)).$(patsubst batch-%.cpp,%,$(@F))) > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(GLAD): | $(GENERATED)/include/revision.h
$(GENERATED)/include/revision.h:
	@mkdir -p $(@D)/assimp $(@D)/draco
	@ln -sf /usr/include/nlohmann /usr/include/stb $(@D)
	@ln -sf /usr/include/assimp/config.h $(@D)/assimp
	@grep -v TRANSCODER /usr/include/draco/draco_features.h > $(@D)/draco/draco_features.h
	@sed 's/@[A-Z_]*@/0/g' $(SOURCE_FOLDER)/assimp/revision.h.in > $@
