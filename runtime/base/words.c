#include "base/words.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 48 };

int words_find(const char *const *words, const char *word) {
  for (int i = 0; words[i]; i++)
    if (strcmp(words[i], word) == 0) return i;
  return -1;
}

bool words_alike(const char *a, const char *b) {
  for (;; a++, b++) {
    a += strspn(a, " -_");
    b += strspn(b, " -_");
    if (tolower((unsigned char)*a) != tolower((unsigned char)*b)) return false;
    if (!*a) return true;
  }
}

static int lesser(int a, int b) { return a < b ? a : b; }

int words_distance(const char *a, const char *b) {
  int rows = (int)strnlen(a, MAX_WORD), columns = (int)strnlen(b, MAX_WORD);
  int cost[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
  for (int i = 0; i <= rows; i++) {
    for (int j = 0; j <= columns; j++) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      int differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
      cost[i][j] = lesser(lesser(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = lesser(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[rows][columns];
}

const char *words_nearest(const char *const *words, const char *word) {
  const char *nearest = NULL;
  int length = (int)strnlen(word, MAX_WORD), limit = 2 + length / 4;
  for (int i = 0; words[i]; i++) {
    int edits = words_distance(words[i], word);
    bool overlaps =
        length >= 3 && strlen(words[i]) >= 3 && (strstr(words[i], word) || strstr(word, words[i]));
    if (overlaps) edits = lesser(edits, 1 + length / 4);
    if (edits >= limit) continue;
    limit = edits;
    nearest = words[i];
  }
  return nearest;
}

bool words_reject(const char *const *words, const char *word, const char *kind, Error *error) {
  Text text = {0};
  text_addf(&text, "unknown %s '%.60s'", kind, word);
  const char *nearest = words_nearest(words, word);
  if (nearest) text_addf(&text, " (did you mean '%s'?)", nearest);
  for (int i = 0; words[i]; i++) text_addf(&text, "%s%s", i ? ", " : "; valid: ", words[i]);
  error_set(error, "%s", text.chars);
  free(text.chars);
  return false;
}
