// From accessors to plain numbers, through meshoptimizer and Draco where they are compressed.
#include "import/gltf_library.h"

#include <draco/compression/decode.h>
#include <math.h>
#include <meshoptimizer.h>

using tinygltf::Value;

enum { MAX_ITEMS = 90000000, MAX_VIEW_BYTES = 1 << 30, MAX_MESHOPT_STRIDE = 256 };

static struct {
  std::map<int, std::vector<char>> views;
  std::map<int, std::vector<float>> numbers;
  std::map<int, std::vector<uint32_t>> indices;
} decoded;

static GltfBytes slice(int buffer, double offset, double length) {
  const auto &data = item_at(document.buffers, buffer, "buffer").data;
  if (!(offset >= 0 && length >= 0 && offset + length <= double(data.size())))
    channel_fail_damaged("a buffer view reaches past the end of buffer %d", buffer);
  return {reinterpret_cast<const char *>(data.data()) + size_t(offset), size_t(length)};
}

// meshoptimizer only asserts what it needs of a count and a stride.
static bool run_meshopt(const Value &how, char *out, size_t count, size_t stride) {
  GltfBytes packed =
      slice(index_of(how, "buffer"), number_of(how, "byteOffset", 0), number_of(how, "byteLength", 0));
  const auto *in = reinterpret_cast<const unsigned char *>(packed.bytes);
  const std::string &mode = member_of(how, "mode").Get<std::string>();
  const std::string &filter = member_of(how, "filter").Get<std::string>();
  bool is_index = stride == 2 || stride == 4;
  if (mode == "TRIANGLES")
    return is_index && count % 3 == 0 && !meshopt_decodeIndexBuffer(out, count, stride, in, packed.size);
  if (mode == "INDICES") return is_index && !meshopt_decodeIndexSequence(out, count, stride, in, packed.size);
  if (stride % 4 || meshopt_decodeVertexBuffer(out, count, stride, in, packed.size)) return false;
  if (filter == "OCTAHEDRAL" && stride <= 8)
    meshopt_decodeFilterOct(out, count, stride);
  else if (filter == "QUATERNION" && stride == 8)
    meshopt_decodeFilterQuat(out, count, stride);
  else if (filter == "EXPONENTIAL")
    meshopt_decodeFilterExp(out, count, stride);
  else
    return filter.empty() || filter == "NONE";
  return true;
}

GltfBytes view_bytes(int view) {
  const auto &given = item_at(document.bufferViews, view, "buffer view");
  const Value &how = extension_of(given.extensions, "EXT_meshopt_compression");
  if (!how.IsObject()) return slice(given.buffer, double(given.byteOffset), double(given.byteLength));
  auto &bytes = decoded.views[view];
  int count = index_of(how, "count"), stride = index_of(how, "byteStride");
  if (!bytes.empty()) return {bytes.data(), bytes.size()};
  if (count > 0 && stride > 0 && stride <= MAX_MESHOPT_STRIDE && count <= MAX_VIEW_BYTES / stride)
    bytes.resize(size_t(count) * size_t(stride));
  if (bytes.empty() || !run_meshopt(how, bytes.data(), size_t(count), size_t(stride)))
    channel_fail_damaged("meshoptimizer cannot decode buffer view %d", view);
  return {bytes.data(), bytes.size()};
}

template <typename Stored> static double load(const char *at, bool is_normalized) {
  Stored value;
  memcpy(&value, at, sizeof value);
  return is_normalized ? std::fmax(double(value) / std::numeric_limits<Stored>::max(), -1) : double(value);
}

static double load_as(int type, const char *at, bool is_normalized) {
  switch (type) {
  case TINYGLTF_COMPONENT_TYPE_BYTE: return load<int8_t>(at, is_normalized);
  case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return load<uint8_t>(at, is_normalized);
  case TINYGLTF_COMPONENT_TYPE_SHORT: return load<int16_t>(at, is_normalized);
  case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return load<uint16_t>(at, is_normalized);
  case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return load<uint32_t>(at, is_normalized);
  case TINYGLTF_COMPONENT_TYPE_FLOAT: return load<float>(at, false);
  default: channel_fail_damaged("%d is not a component type", type);
  }
}

static size_t size_of(int type) {
  return size_t(std::max(tinygltf::GetComponentSizeInBytes(uint32_t(type)), 1));
}

static size_t width_of(const tinygltf::Accessor &accessor) {
  return size_t(tinygltf::GetNumComponentsInType(uint32_t(accessor.type)));
}

static const char *items_in(int view, size_t offset, size_t count, size_t stride, size_t item_bytes) {
  GltfBytes bytes = view_bytes(view);
  if (offset > bytes.size || (count && (count - 1) * stride + item_bytes > bytes.size - offset))
    channel_fail_damaged("an accessor reaches past the end of buffer view %d", view);
  return bytes.bytes + offset;
}

template <typename Number> static void decode(int index, std::vector<Number> &numbers) {
  const auto &accessor = item_at(document.accessors, index, "accessor");
  size_t count = gltf_accessor_count(index), width = width_of(accessor),
         size = size_of(accessor.componentType);
  auto copy_item = [&](size_t item, const char *from) {
    for (size_t i = 0; i < width; i++) {
      double value = load_as(accessor.componentType, from + i * size, accessor.normalized);
      if (!(value >= double(std::numeric_limits<Number>::lowest()) &&
            value <= double(std::numeric_limits<Number>::max())))
        channel_fail_damaged("accessor %d holds a value that is not a finite number, or is out of range",
                             index);
      numbers[item * width + i] = Number(value);
    }
  };
  bool is_dense = accessor.bufferView >= 0;
  size_t stride = is_dense ? item_at(document.bufferViews, accessor.bufferView, "buffer view").byteStride : 0;
  if (!stride) stride = width * size;
  const char *dense =
      is_dense ? items_in(accessor.bufferView, accessor.byteOffset, count, stride, width * size) : "";
  numbers.resize(count * width);
  for (size_t item = 0; is_dense && item < count; item++) copy_item(item, dense + item * stride);
  if (!accessor.sparse.isSparse) return;
  const auto &sparse = accessor.sparse;
  size_t changes = size_t(std::max(sparse.count, 0)), step = size_of(sparse.indices.componentType);
  const char *places =
      items_in(sparse.indices.bufferView, size_t(sparse.indices.byteOffset), changes, step, step);
  const char *values = items_in(sparse.values.bufferView, size_t(sparse.values.byteOffset), changes,
                                width * size, width * size);
  for (size_t i = 0; i < changes; i++) {
    double item = load_as(sparse.indices.componentType, places + i * step, false);
    if (!(item >= 0 && item < double(count)))
      channel_fail_damaged("sparse accessor %d has an index out of range", index);
    copy_item(size_t(item), values + i * width * size);
  }
}

size_t gltf_accessor_count(int accessor) {
  size_t count = accessor < 0 ? 0 : item_at(document.accessors, accessor, "accessor").count;
  if (count > MAX_ITEMS) channel_fail("accessor %d has too many items: the limit is %d", accessor, MAX_ITEMS);
  return count;
}

GltfNumbers gltf_numbers(int accessor) {
  if (!gltf_accessor_count(accessor)) return {};
  auto &numbers = decoded.numbers[accessor];
  if (numbers.empty()) decode(accessor, numbers);
  size_t width = width_of(document.accessors[size_t(accessor)]);
  return {numbers.data(), numbers.size() / width, width};
}

const uint32_t *gltf_indices(int accessor) {
  if (!gltf_accessor_count(accessor)) return nullptr;
  auto &indices = decoded.indices[accessor];
  if (indices.empty()) decode(accessor, indices);
  return indices.data();
}

// Draco's own flag for scaled integers may be unset, so the accessor's is used.
static void copy_attribute(const draco::Mesh &mesh, int id, int index) {
  auto &accessor = item_at(document.accessors, index, "accessor");
  const draco::PointAttribute *attribute = mesh.GetAttributeByUniqueId(uint32_t(id));
  size_t width = width_of(accessor);
  if (!attribute || width > 4) channel_fail_damaged("its Draco data lacks attribute %d", id);
  draco::DataType type = attribute->data_type();
  bool is_signed = type == draco::DT_INT8 || type == draco::DT_INT16;
  bool is_scaled = accessor.normalized && draco::IsDataTypeIntegral(type) && !attribute->normalized();
  float unit = is_scaled ? std::ldexp(1.0F, 8 * draco::DataTypeLength(type) - is_signed) - 1 : 1;
  auto &numbers = decoded.numbers[index];
  numbers.resize(width * (accessor.count = mesh.num_points()));
  for (draco::PointIndex i(0); i < mesh.num_points(); ++i)
    attribute->ConvertValue(attribute->mapped_index(i), int8_t(width), &numbers[i.value() * width]);
  for (float &number : numbers) number /= unit;
}

void decompress_primitive(tinygltf::Primitive &primitive) {
  const Value how = extension_of(primitive.extensions, "KHR_draco_mesh_compression");
  if (!primitive.extensions.erase("KHR_draco_mesh_compression")) return;
  GltfBytes bytes = view_bytes(index_of(how, "bufferView"));
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.bytes, bytes.size);
  auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!result.ok()) channel_fail_damaged("Draco cannot decode a mesh (%s)", result.status().error_msg());
  const draco::Mesh &mesh = *result.value();
  for (const auto &[name, accessor] : primitive.attributes) {
    int id = index_of(member_of(how, "attributes"), name.c_str());
    if (id >= 0) copy_attribute(mesh, id, accessor);
  }
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  auto &indices = decoded.indices[primitive.attributes[GLTF_INDICES] = int(document.accessors.size())];
  for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i)
    for (draco::PointIndex corner : mesh.face(i)) indices.push_back(corner.value());
  document.accessors.emplace_back().count = indices.size();
  document.accessors.back().type = TINYGLTF_TYPE_SCALAR;
}
