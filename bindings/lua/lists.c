#include "lua/lists.h"

#include "base/array.h"
#include "base/root.h"
#include "lua/args.h"
#include "lua/mat4.h"

enum { MAX_NUMBERS = 1 << 28, KEPT_BYTES = 1 << 20 };

typedef ARRAY(char) Store;

static struct { Store numbers, scratch; } stores;

static void release(void) {
  ARRAY_FREE(stores.numbers);
  ARRAY_FREE(stores.scratch);
}
ROOT_STATE(stores, LIFETIME_RUN, release)

// Small requests reuse the memory, so that drawing allocates nothing; a large one is not kept past the next.
static void *reserve(Store *store, size_t bytes) {
  if (store->capacity > KEPT_BYTES && bytes < store->capacity / 4) ARRAY_FREE(*store);
  return ARRAY_RESERVE(*store, bytes);
}

void *lists_scratch(size_t count, size_t size) { return reserve(&stores.scratch, count * size); }

static int read_item(lua_State *L, int list, size_t position, double numbers[LIST_MAX_WIDTH]) {
  lua_rawgeti(L, list, (lua_Integer)position + 1);
  int width = mat4_or_numbers(L, -1, numbers);
  lua_pop(L, 1);
  return width;
}

static bool reject_item(lua_State *L, int list, size_t position, int width, int expected, Error *error) {
  if (width > 0)
    return error_set(error, "item %zu has %d numbers, but item 1 has %d", position + 1, width, expected);
  lua_rawgeti(L, list, (lua_Integer)position + 1);
  error_set(error, "item %zu must be a number, a vector or a list of 1 to %d numbers, not %s", position + 1,
            LIST_MAX_WIDTH, lua_istable(L, -1) ? "this table" : value_type_name(L, -1));
  lua_pop(L, 1);
  return false;
}

static bool read_list(lua_State *L, int index, bool as_doubles, FloatList *list, Error *error) {
  if (!lua_istable(L, index)) return error_set(error, "list expected, got %s", value_type_name(L, index));
  index = lua_absindex(L, index);
  double numbers[LIST_MAX_WIDTH];
  size_t count = lua_rawlen(L, index);
  int width = count ? read_item(L, index, 0, numbers) : 1;
  if (width < 1) return reject_item(L, index, 0, width, 0, error);
  if (count > MAX_NUMBERS / (size_t)width)
    return error_set(error, "the list holds more than %d numbers", MAX_NUMBERS);
  void *values =
      reserve(&stores.numbers, count * (size_t)width * (as_doubles ? sizeof(double) : sizeof(float)));
  for (size_t i = 0, at = 0; i < count; i++) {
    int found = read_item(L, index, i, numbers);
    if (found != width) return reject_item(L, index, i, found, width, error);
    for (int k = 0; k < width; k++, at++) {
      if (as_doubles)
        ((double *)values)[at] = numbers[k];
      else
        ((float *)values)[at] = (float)numbers[k];
    }
  }
  *list = (FloatList){values, count, width};
  return true;
}

bool value_to_floats(lua_State *L, int index, FloatList *list, Error *error) {
  return read_list(L, index, false, list, error);
}

bool value_to_doubles(lua_State *L, int index, double **values, size_t *count, Error *error) {
  FloatList list = {0};
  if (!read_list(L, index, true, &list, error)) return false;
  *values = (void *)list.values;
  *count = list.count * (size_t)list.width;
  return true;
}

FloatList arg_points(lua_State *L, int index, size_t most) {
  FloatList list = {0};
  Error error;
  if (!value_to_floats(L, index, &list, &error)) raise_argument(L, index, "%s", error.message);
  if (list.width > 3) raise_argument(L, index, "a point has 2 or 3 numbers, not %d", list.width);
  if (list.width == 1 && list.count % 2)
    raise_argument(L, index, "a flat list needs an x and a y for each point, but has %zu numbers",
                   list.count);
  if (list.width == 1) list = (FloatList){list.values, list.count / 2, 2};
  if (list.count > most) raise_argument(L, index, "%zu points are past the limit of %zu", list.count, most);
  if (list.width == 3) return list;
  float *points = lists_scratch(list.count, 3 * sizeof *points);
  for (size_t i = 0; i < list.count; i++)
    memcpy(points + 3 * i, (float[]){list.values[2 * i], list.values[2 * i + 1], 0}, 3 * sizeof *points);
  return (FloatList){points, list.count, 3};
}

int value_to_colors(lua_State *L, int index, float (*colors)[4], int most, bool may_be_one, Error *error) {
  size_t count = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  if ((may_be_one || count == 0) && value_to_color(L, index, colors[0], error)) return 1;
  if (count > (size_t)most) return error_set(error, "a list may hold at most %d colours", most);
  for (int i = 0; i < (int)count; i++) {
    lua_rawgeti(L, index, i + 1);
    bool is_color = value_to_color(L, lua_gettop(L), colors[i], error);
    lua_pop(L, 1);
    if (!is_color) return 0;
  }
  return (int)count;
}
