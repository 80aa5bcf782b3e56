// The order of a table's keys: numbers by value, strings by their bytes, false and true, objects by age, and
// last what has only an address.
#pragma once

#include "lua/internals_table.h"

// Below 0 where `a` comes first, and 0 for the same key.
int order_compare(const Slot *a, const Slot *b);
// The index of the node with the first key, among one or more.
uint32_t order_first(const HashNode *nodes, const uint32_t *indices, size_t count);
// Sorts the indices of nodes by their keys.
void order_sort(const HashNode *nodes, uint32_t *indices, size_t count);
