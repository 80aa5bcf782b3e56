#include "import/gltf_library.h"

#include <math.h>

using tinygltf::Value;

Document document;

const Value &member_of(const Value &object, const char *name) {
  return object.IsObject() ? object.Get(name) : document.nothing;
}

const Value &extension_of(const tinygltf::ExtensionMap &extensions, const char *name) {
  auto found = extensions.find(name);
  return found == extensions.end() ? document.nothing : found->second;
}

double number_of(const Value &object, const char *name, double otherwise) {
  const Value &value = member_of(object, name);
  return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}

int index_of(const Value &object, const char *name) {
  return int(std::fmin(std::fmax(number_of(object, name, -1), -1), INT32_MAX));
}

template <size_t COUNT> static void read_list(const Value &list, float (&numbers)[COUNT]) {
  for (size_t i = 0; i < std::min(COUNT, list.ArrayLen()); i++)
    numbers[i] = float(list.Get(int(i)).GetNumberAsDouble());
}

static void read_list(const std::vector<double> &list, float *numbers, size_t count) {
  if (!list.empty() && list.size() != count)
    channel_fail_damaged("a list has %zu numbers, not %zu", list.size(), count);
  for (size_t i = 0; i < list.size(); i++) numbers[i] = float(list[i]);
}

template <typename Item> static int optional(std::vector<Item> &items, int index, const char *kind) {
  return index == -1 ? -1 : int(&item_at(items, index, kind) - items.data());
}

// Luster decodes images itself. One in a buffer view comes here unchecked, so it is left for later.
static bool keep_image(tinygltf::Image *image, int, std::string *, std::string *, int, int,
                       const unsigned char *bytes, int size, void *) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

GltfCounts gltf_open(const char *json, const GltfBytes *buffers, size_t buffer_count) {
  std::map<std::string, GltfBytes> files;
  for (size_t i = 0; i < buffer_count; i++) files["buffer:" + std::to_string(i)] = buffers[i];
  using Files = decltype(files);
  tinygltf::TinyGLTF reader;
  tinygltf::FsCallbacks callbacks = {};
  callbacks.user_data = &files;
  callbacks.FileExists = [](const std::string &name, void *all) {
    return static_cast<Files *>(all)->count(name) > 0;
  };
  callbacks.ExpandFilePath = [](const std::string &name, void *) { return name; };
  callbacks.ReadWholeFile = [](std::vector<unsigned char> *out, std::string *, const std::string &name,
                               void *all) {
    GltfBytes file = (*static_cast<Files *>(all))[name];
    out->assign(file.bytes, file.bytes + file.size);
    return true;
  };
  reader.SetFsCallbacks(callbacks);
  reader.SetImageLoader(keep_image, nullptr);
  std::string faults, unused;
  // It leaves out a faulty primitive or channel and goes on, so any fault counts.
  if (!reader.LoadASCIIFromString(&document, &faults, &unused, json, unsigned(strlen(json)), "") ||
      !faults.empty())
    channel_fail_damaged("%s", faults.substr(0, faults.find('\n')).c_str());
  GltfCounts counts = {document.nodes.size(), document.animations.size(), nullptr, 0};
  if (document.scenes.empty()) return counts;
  auto &roots = item_at(document.scenes, std::max(document.defaultScene, 0), "scene").nodes;
  for (int root : roots) item_at(document.nodes, root, "node");
  roots.reserve(1);
  counts.roots = roots.data();
  counts.root_count = roots.size();
  return counts;
}

// glTF's intensities are irradiances, of which a white surface shows one part in pi.
static PunctualLight describe_light(const tinygltf::Light &given) {
  PunctualLight light = {given.type != "directional", {}, {}, {1, 1, 1}, float(given.range), {}};
  read_list(given.color, light.color, 3);
  for (float &channel : light.color) channel *= float(given.intensity / M_PI);
  if (given.type != "spot") return light;
  light.cone[0] = float(given.spot.innerConeAngle);
  light.cone[1] = float(given.spot.outerConeAngle);
  return light;
}

GltfNode gltf_node(size_t index) {
  auto &given = document.nodes[index];
  GltfNode node = {};
  node.mesh = optional(document.meshes, given.mesh, "mesh");
  node.skin = optional(document.skins, given.skin, "skin");
  for (int child : given.children) item_at(document.nodes, child, "node");
  node.children = given.children.data();
  node.child_count = given.children.size();
  node.has_camera = given.camera >= 0;
  node.has_matrix = !given.matrix.empty();
  read_list(given.matrix, node.matrix, 16);
  std::fill(node.values + 6, node.values + 10, 1.0F);
  read_list(given.translation, node.values, 3);
  read_list(given.rotation, node.values + 3, 4);
  read_list(given.scale, node.values + 7, 3);
  int light = index_of(extension_of(given.extensions, "KHR_lights_punctual"), "light");
  node.has_light = light >= 0;
  if (node.has_light) node.light = describe_light(item_at(document.lights, light, "light"));
  const auto &weights =
      given.weights.empty() && node.mesh >= 0 ? document.meshes[size_t(node.mesh)].weights : given.weights;
  node.weights = weights.data();
  node.weight_count = weights.size();
  const Value &instances = member_of(extension_of(given.extensions, "EXT_mesh_gpu_instancing"), "attributes");
  int *accessor = node.instances;
  for (const char *name : {"TRANSLATION", "ROTATION", "SCALE"}) *accessor++ = index_of(instances, name);
  return node;
}

GltfSkin gltf_skin(size_t index) {
  const auto &skin = document.skins[index];
  for (int joint : skin.joints) item_at(document.nodes, joint, "node");
  return {skin.joints.data(), skin.joints.size(), skin.inverseBindMatrices};
}

// The numbers are those of Wrap.
static uint32_t wrap_of(int mode) {
  return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? 0
         : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? 2
                                                         : 1;
}

static void describe_map(GltfMaterial &material, MapKind kind, int index, int uv_set,
                         const Value &transform) {
  GltfMap &map = material.maps[kind];
  map = {-1,
         int(std::fmin(std::fmax(number_of(transform, "texCoord", uv_set), 0), 99)),
         {0, 0},
         float(number_of(transform, "rotation", 0)),
         {1, 1}};
  if (index < 0) return;
  read_list(member_of(transform, "offset"), map.offset);
  read_list(member_of(transform, "scale"), map.scale);
  const auto &texture = item_at(document.textures, index, "texture");
  int webp = index_of(extension_of(texture.extensions, "EXT_texture_webp"), "source");
  map.image = optional(document.images, webp >= 0 ? webp : texture.source, "image");
  if (map.image < 0) channel_warn("a texture has no image that Luster can read, and is left out");
  auto sampler =
      texture.sampler < 0 ? tinygltf::Sampler() : item_at(document.samplers, texture.sampler, "sampler");
  int small = sampler.minFilter;
  material.spec.uses[kind] = {
      {},
      0,
      1,
      wrap_of(sampler.wrapS),
      wrap_of(sampler.wrapT),
      sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST,
      small == TINYGLTF_TEXTURE_FILTER_NEAREST || small == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
          small == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR,
      small == TINYGLTF_TEXTURE_FILTER_NEAREST || small == TINYGLTF_TEXTURE_FILTER_LINEAR};
}

template <typename Info> static void describe_map(GltfMaterial &material, MapKind kind, const Info &info) {
  describe_map(material, kind, info.index, info.texCoord,
               extension_of(info.extensions, "KHR_texture_transform"));
}

static void describe_map(GltfMaterial &material, MapKind kind, const Value &info) {
  describe_map(material, kind, index_of(info, "index"), index_of(info, "texCoord"),
               member_of(member_of(info, "extensions"), "KHR_texture_transform"));
}

static void describe_glossy(GltfMaterial &material, const Value &given) {
  std::fill_n(material.color, 4, 1.0F);
  std::fill_n(material.spec.specular, 3, 1.0F);
  read_list(member_of(given, "diffuseFactor"), material.color);
  read_list(member_of(given, "specularFactor"), material.spec.specular);
  material.spec.flags |= MATERIAL_GLOSSY;
  material.spec.metallic = 0;
  material.spec.roughness = float(1 - number_of(given, "glossinessFactor", 1));
  describe_map(material, MAP_COLOR, member_of(given, "diffuseTexture"));
  describe_map(material, MAP_METAL_ROUGH, member_of(given, "specularGlossinessTexture"));
}

GltfMaterial gltf_material(int index) {
  const tinygltf::Material plain;
  const auto &given = index < 0 ? plain : item_at(document.materials, index, "material");
  const auto &surface = given.pbrMetallicRoughness;
  GltfMaterial material = {{1, 1, 1, 1}, material_default(), {}};
  MaterialSpec &spec = material.spec;
  spec.flags |= given.alphaMode == "BLEND"  ? MATERIAL_BLENDS
                : given.alphaMode == "MASK" ? MATERIAL_MASKS
                                            : MATERIAL_IGNORES_ALPHA;
  spec.flags |= (given.doubleSided ? 0 : MATERIAL_ONE_SIDED) |
                (given.extensions.count("KHR_materials_unlit") ? MATERIAL_UNLIT : 0);
  if (spec.flags & MATERIAL_IGNORES_ALPHA && given.alphaMode != "OPAQUE")
    channel_warn("'%.60s' is not an alpha mode, so the material is opaque", given.alphaMode.c_str());
  spec.metallic = float(surface.metallicFactor);
  spec.roughness = float(surface.roughnessFactor);
  spec.normal_scale = float(given.normalTexture.scale);
  spec.occlusion = float(given.occlusionTexture.strength);
  spec.cutoff = float(given.alphaCutoff);
  read_list(surface.baseColorFactor, material.color, 4);
  read_list(given.emissiveFactor, spec.emissive, 3);
  for (float &channel : spec.emissive)
    channel *= float(
        number_of(extension_of(given.extensions, "KHR_materials_emissive_strength"), "emissiveStrength", 1));
  describe_map(material, MAP_COLOR, surface.baseColorTexture);
  describe_map(material, MAP_METAL_ROUGH, surface.metallicRoughnessTexture);
  describe_map(material, MAP_NORMAL, given.normalTexture);
  describe_map(material, MAP_OCCLUSION, given.occlusionTexture);
  describe_map(material, MAP_EMISSIVE, given.emissiveTexture);
  const Value &glossy = extension_of(given.extensions, "KHR_materials_pbrSpecularGlossiness");
  if (glossy.IsObject()) describe_glossy(material, glossy);
  if (spec.flags & MATERIAL_UNLIT) std::fill_n(spec.emissive, 3, 0.0F);
  return material;
}

const char *gltf_image(size_t index, GltfBytes *embedded) {
  const auto &image = document.images[index];
  if (!image.uri.empty()) return image.uri.c_str();
  *embedded = image.bufferView >= 0
                  ? view_bytes(image.bufferView)
                  : GltfBytes{reinterpret_cast<const char *>(image.image.data()), image.image.size()};
  return nullptr;
}

const char *gltf_animation(size_t index, size_t *channel_count) {
  *channel_count = document.animations[index].channels.size();
  return document.animations[index].name.c_str();
}

GltfChannel gltf_channel(size_t animation, size_t index) {
  const auto &channel = document.animations[animation].channels[index];
  const auto &sampler =
      item_at(document.animations[animation].samplers, channel.sampler, "animation sampler");
  return {optional(document.nodes, channel.target_node, "node"), sampler.input, sampler.output,
          channel.target_path.c_str(), sampler.interpolation.c_str()};
}

size_t gltf_primitive_count(int mesh) {
  return mesh < 0 ? 0 : document.meshes[size_t(mesh)].primitives.size();
}

GltfPrimitive gltf_primitive(int mesh, size_t index) {
  auto &primitive = document.meshes[size_t(mesh)].primitives[index];
  decompress_primitive(primitive);
  if (primitive.mode < TINYGLTF_MODE_POINTS || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN)
    channel_fail_damaged("%d is not a primitive's mode", primitive.mode);
  return {primitive.mode, optional(document.materials, primitive.material, "material"),
          primitive.targets.size(), &primitive};
}

int gltf_attribute(const GltfPrimitive *primitive, int target, const char *name) {
  const auto *given = static_cast<const tinygltf::Primitive *>(primitive->source);
  const auto &attributes = target < 0 ? given->attributes : given->targets[size_t(target)];
  auto found = attributes.find(name);
  return found == attributes.end() ? -1 : optional(document.accessors, found->second, "accessor");
}
