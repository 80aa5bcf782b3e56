#include "debug/line_cost.h"

#include "base/array.h"
#include "base/root.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const double KEPT_EACH_FRAME = 0.99, FEWEST_SAMPLES = 0.05;

static ARRAY(LineCost) costs;

LineCost *line_cost_add(const char *file, int line, int samples) {
  ARRAY_EACH (cost, costs) {
    if (cost->line != line || strcmp(cost->file, file) != 0) continue;
    cost->samples += samples;
    return cost;
  }
  ARRAY_PUSH(costs, (LineCost){string_copy(file), NULL, line, samples});
  return &ARRAY_LAST(costs);
}

static void free_cost(LineCost *cost) {
  free(cost->file);
  free(cost->text);
}

static int costliest_first(const void *first, const void *second) {
  const LineCost *a = first, *b = second;
  return (a->samples < b->samples) - (a->samples > b->samples);
}

void line_cost_end_frame(void) {
  ARRAY_EACH (cost, costs) cost->samples *= KEPT_EACH_FRAME;
  if (costs.count) qsort(costs.items, costs.count, sizeof *costs.items, costliest_first);
  while (costs.count && ARRAY_LAST(costs).samples < FEWEST_SAMPLES) free_cost(&costs.items[--costs.count]);
}

void line_cost_forget(void) {
  ARRAY_EACH (cost, costs) free_cost(cost);
  ARRAY_FREE(costs);
}
ROOT_STATE(costs, LIFETIME_RUN, line_cost_forget)

size_t line_costs(const LineCost **lines, double *total) {
  *lines = costs.items;
  *total = 0;
  ARRAY_EACH (cost, costs) *total += cost->samples;
  return costs.count;
}
