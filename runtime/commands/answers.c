#include "commands/answers.h"

#include "base/utf8.h"

#include <stdlib.h>

bool answer_send(FILE *output, json_object *answer) {
  const char *json = json_object_to_json_string_ext(answer, JSON_C_TO_STRING_NOSLASHESCAPE);
  bool sent = output && fprintf(output, "%s\n", json) >= 0 && fflush(output) == 0;
  json_object_put(answer);
  return sent;
}

json_object *answer_string(const char *string) {
  char *valid = utf8_repair(string);
  json_object *object = json_object_new_string(valid);
  free(valid);
  return object;
}

void answer_add_string(json_object *object, const char *key, const char *string) {
  json_object_object_add(object, key, answer_string(string));
}

json_object *answer_place(const char *file, int line, const char *key, const char *text) {
  json_object *entry = json_object_new_object();
  answer_add_string(entry, "file", file);
  json_object_object_add(entry, "line", json_object_new_int(line));
  answer_add_string(entry, key, text);
  return entry;
}
