// What the files round TinyGLTF share.
#pragma once

#include "import/gltf_document.h"

#include <tiny_gltf.h>

extern "C" {
#include "import/channel.h"
}

struct Document : tinygltf::Model {
  tinygltf::Value nothing;
};

extern Document document;

template <typename Item> Item &item_at(std::vector<Item> &items, int index, const char *kind) {
  if (index < 0 || size_t(index) >= items.size()) channel_fail_damaged("there is no %s %d", kind, index);
  return items[size_t(index)];
}

// Both give a null value for what is not there.
const tinygltf::Value &extension_of(const tinygltf::ExtensionMap &extensions, const char *name);
const tinygltf::Value &member_of(const tinygltf::Value &object, const char *name);
double number_of(const tinygltf::Value &object, const char *name, double otherwise);
int index_of(const tinygltf::Value &object, const char *name);

// Decompressed, where it is compressed.
GltfBytes view_bytes(int view);
// Gives the accessors of a primitive that Draco has compressed their numbers.
void decompress_primitive(tinygltf::Primitive &primitive);
