#include "gpu/timer.h"
#include "gpu/device.h"

#include <glad/gl.h>

// Without the flush, a driver that works tile by tile would mix the work on either side of the stamp.
void timer_stamp(Timer *timer) {
  if (!gpu_supports(FEATURE_QUERIES)) return;
  if (timer->stamps == timer->queries.count) {
    ARRAY_PUSH(timer->queries, 0);
    glGenQueries(1, &ARRAY_LAST(timer->queries));
  }
  glQueryCounter(timer->queries.items[timer->stamps++], GL_TIMESTAMP);
  glFlush();
}

// Queries of one kind finish in order.
bool timer_is_ready(const Timer *timer) {
  GLuint ready = GL_TRUE;
  if (timer->stamps)
    glGetQueryObjectuiv(timer->queries.items[timer->stamps - 1], GL_QUERY_RESULT_AVAILABLE, &ready);
  return ready;
}

double timer_seconds(const Timer *timer, size_t stamp) {
  GLuint64 start, end;
  glGetQueryObjectui64v(timer->queries.items[stamp], GL_QUERY_RESULT, &start);
  glGetQueryObjectui64v(timer->queries.items[stamp + 1], GL_QUERY_RESULT, &end);
  return end > start ? (double)(end - start) * 1e-9 : 0;
}

void timer_close(Timer *timer) {
  glDeleteQueries((GLsizei)timer->queries.count, timer->queries.items);
  ARRAY_FREE(timer->queries);
  timer->stamps = 0;
}
