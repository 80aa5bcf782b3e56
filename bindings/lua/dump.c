#include "lua/dump.h"

_Static_assert(LUA_VERSION_NUM == 504, "this reads Lua 5.4's bytecode");

enum { HEADER_BYTES = 16 + sizeof(lua_Integer) + sizeof(lua_Number) };

static int collect(lua_State *L, const void *piece, size_t size, void *bytes) {
  (void)L;
  text_append(bytes, piece, size);
  return 0;
}

DumpReader dump_open(lua_State *L, Text *bytes, bool strip) {
  lua_dump(L, collect, bytes, strip);
  return (DumpReader){(const unsigned char *)bytes->chars + HEADER_BYTES};
}

size_t dump_size(DumpReader *reader) {
  size_t size = 0;
  do size = size << 7 | (*reader->next & 0x7F);
  while (!(*reader->next++ & 0x80));
  return size;
}

DumpString dump_string(DumpReader *reader) {
  size_t size = dump_size(reader);
  if (size == 0) return (DumpString){0};
  DumpString string = {(const char *)reader->next, size - 1};
  reader->next += string.length;
  return string;
}

DumpString dump_constant(DumpReader *reader) {
  int type = *reader->next++ & 0x0F;
  if (type == LUA_TNUMBER) reader->next += sizeof(lua_Number);
  return type == LUA_TSTRING ? dump_string(reader) : (DumpString){0};
}

// Steps over the items too, if each has `item_bytes`.
static DumpList read_list(DumpReader *reader, size_t item_bytes) {
  DumpList list = {.count = dump_size(reader)};
  list.start = *reader;
  reader->next += list.count * item_bytes;
  return list;
}

DumpFunction dump_begin_function(DumpReader *reader) {
  DumpFunction function = {0};
  dump_string(reader); // the source's name
  function.outline.first_line = (int)dump_size(reader);
  function.outline.last_line = (int)dump_size(reader);
  function.outline.parameters = *reader->next;
  function.body.chars = (const char *)reader->next;
  reader->next += 3; // parameters, varargs, stack size
  function.code = read_list(reader, sizeof(uint32_t));
  function.constants = read_list(reader, 0);
  for (size_t i = 0; i < function.constants.count; i++) dump_constant(reader);
  function.body.length = (size_t)((const char *)reader->next - function.body.chars);
  DumpList captures = read_list(reader, sizeof(Capture));
  function.outline.upvalues = (int)captures.count;
  function.captures = (const Capture *)captures.start.next;
  function.children = dump_size(reader);
  return function;
}

void dump_end_function(DumpReader *reader, DumpFunction *function) {
  function->line_steps = read_list(reader, 1);
  function->line_anchors = read_list(reader, 0);
  for (size_t i = 0; i < 2 * function->line_anchors.count; i++) dump_size(reader);
  function->locals = read_list(reader, 0);
  for (size_t i = 0; i < function->locals.count; i++) {
    dump_string(reader);
    dump_size(reader);
    dump_size(reader);
  }
  function->upvalue_names = read_list(reader, 0);
  for (size_t i = 0; i < function->upvalue_names.count; i++) dump_string(reader);
}
