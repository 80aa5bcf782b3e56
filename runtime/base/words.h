// Lists of valid words, ended by NULL, and the message for a word that is not among them.
#pragma once

#include "base/error.h"

// The word's position, or -1.
int words_find(const char *const *words, const char *word);
// Whether they differ only in case, and in spaces, hyphens and underscores.
bool words_alike(const char *a, const char *b);
// Edit distance, ignoring case, in which swapping two neighbours is one edit.
int words_distance(const char *a, const char *b);
// The likeliest meaning of a misspelt word, or NULL.
const char *words_nearest(const char *const *words, const char *word);
// Says "unknown <kind> 'word'", suggests the nearest and lists the valid ones. Returns false.
bool words_reject(const char *const *words, const char *word, const char *kind, Error *error);
