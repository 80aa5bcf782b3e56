#include "outside/channels.h"

#include "base/root.h"
#include "base/text.h"
#include "host/sources.h"
#include "host/watchdog.h"
#include "os/clock.h"
#include "os/descriptor.h"
#include "os/filesystem.h"
#include "os/signals.h"
#include "render/frame.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { MOST_OPEN = 1024, SHARE_OF_LIMIT = 2, SPARE_FOR_SAVES = 8, LEAST_RECENT = 1 << 17 };
static const double SHORTEST_WAIT = 0.0001, LONGEST_WAIT = 0.02;

typedef struct {
  int64_t number, position;
  Text recent; // the bytes before that position
  Shell shell; // a device has no process
  int frame;   // -1 for a top level's
  bool takes_input, closes_with_save;
} Channel;

static struct {
  ARRAY(Channel) open;
  ARRAY(Channel) ending; // commands that nobody waits for
  Channel standard_input;
  int64_t opened;
  bool is_saving;
  int64_t opened_before_save;
} channels;

static bool must_stop(void) { return watchdog_is_stopping() || signals_want_exit(); }

static bool wait_a_moment(double *seconds) {
  if (must_stop()) return false;
  clock_wait(*seconds = fmin(fmax(*seconds * 1.5, SHORTEST_WAIT), LONGEST_WAIT));
  return true;
}

static bool await_end(Shell *shell, int *code) {
  for (double seconds = 0; !shell_has_ended(shell, code);)
    if (!wait_a_moment(&seconds)) return false;
  return true;
}

static void forget_ended(void) {
  for (size_t i = channels.ending.count; i-- > 0;)
    if (shell_has_ended(&channels.ending.items[i].shell, &(int){0})) ARRAY_REMOVE(channels.ending, i);
}

static Channel take_out(Channel *place) {
  Channel channel = *place;
  ARRAY_REMOVE(channels.open, (size_t)(place - channels.open.items));
  free(channel.recent.chars);
  if (channel.shell.descriptor >= 0) descriptor_close(channel.shell.descriptor);
  return channel;
}

static void let_go(Channel *place) {
  Channel channel = take_out(place);
  if (channel.shell.process) ARRAY_PUSH(channels.ending, channel);
}

// A command that the sketch has fed gets to finish its output.
static void release(void) {
  while (channels.open.count) let_go(&ARRAY_LAST(channels.open));
  ARRAY_EACH (channel, channels.ending)
    if (channel->takes_input) await_end(&channel->shell, &(int){0});
  forget_ended();
  free(channels.standard_input.recent.chars);
  ARRAY_FREE(channels.open);
  ARRAY_FREE(channels.ending);
}
ROOT_STATE(channels, LIFETIME_RUN, release)

static Channel *find(int64_t number) {
  ARRAY_EACH (channel, channels.open)
    if (channel->number == number) return channel;
  return NULL;
}

bool channel_is_open(int64_t number) { return find(number) != NULL; }

bool channels_have_room(void) {
  size_t most = descriptor_limit() / SHARE_OF_LIMIT;
  if (most > MOST_OPEN) most = MOST_OPEN;
  return channels.open.count < most + (channels.is_saving ? SPARE_FOR_SAVES : 0);
}

static int64_t add(Shell shell, bool takes_input) {
  Channel channel = {.number = CHANNEL_STANDARD_INPUT + ++channels.opened,
                     .shell = shell,
                     .frame = frame_is_top_level() ? -1 : frame_now()->number,
                     .takes_input = takes_input};
  ARRAY_PUSH(channels.open, channel);
  return channel.number;
}

// A named pipe cannot be opened for writing until it has a reader.
int64_t channel_open_device(const char *path, unsigned access) {
  if (!channels_have_room()) return -EMFILE;
  int descriptor;
  for (double seconds = 0; (descriptor = descriptor_open_for(path, access)) < 0;) {
    int cause = errno;
    FileStatus status;
    if (cause != ENXIO || !path_status(path, &status) || !status.is_pipe) return -cause;
    if (!wait_a_moment(&seconds)) return -EINTR;
  }
  return add((Shell){0, descriptor}, false);
}

int64_t channel_start_command(const char *command, ShellPipe pipe) {
  if (pipe != SHELL_ALONE && !channels_have_room()) return -EMFILE;
  forget_ended();
  fflush(stdout);
  watch_begin_command(sources_watch());
  Shell shell;
  return shell_start(&shell, command, sources_folder(), pipe) ? add(shell, pipe == SHELL_TO_WRITE) : -errno;
}

static void remember(Channel *channel, const void *bytes, size_t size) {
  Text *recent = &channel->recent;
  if (recent->length > 2 * (size_t)LEAST_RECENT) {
    memmove(recent->chars, recent->chars + recent->length - LEAST_RECENT, LEAST_RECENT);
    recent->length = LEAST_RECENT;
  }
  text_append(recent, bytes, size);
  channel->position += (int64_t)size;
}

static int64_t read_on(Channel *channel, void *bytes, size_t size) {
  ptrdiff_t count = -1;
  while (count < 0) {
    if (must_stop()) return -EINTR;
    if (!descriptor_await_input(channel->shell.descriptor, LONGEST_WAIT)) continue;
    count = descriptor_read(channel->shell.descriptor, bytes, size);
    if (count < 0 && errno != EAGAIN) return -errno;
  }
  remember(channel, bytes, (size_t)count);
  if (count == 0 && channel->shell.process) watch_end_command(sources_watch(), frame_is_top_level());
  return count;
}

int64_t channel_read(int64_t number, int64_t position, void *bytes, size_t size) {
  Channel *channel = number == CHANNEL_STANDARD_INPUT ? &channels.standard_input : find(number);
  if (!channel) return 0;
  uint64_t behind = (uint64_t)(channel->position - position);
  if (behind > channel->recent.length) {
    channel->position = position;
    channel->recent.length = behind = 0;
  }
  if (behind == 0) return read_on(channel, bytes, size);
  if (size > behind) size = behind;
  memcpy(bytes, channel->recent.chars + channel->recent.length - behind, size);
  return (int64_t)size;
}

int64_t channel_write(int64_t number, const void *bytes, size_t size) {
  const Channel *channel = find(number);
  if (!channel) return -EPIPE;
  for (size_t done = 0; done < size;) {
    ptrdiff_t count = descriptor_write(channel->shell.descriptor, (const char *)bytes + done, size - done);
    if (count < 0 && errno != EAGAIN) return -errno;
    if (count < 0 && must_stop()) return -EINTR;
    if (count < 0) descriptor_await_room(channel->shell.descriptor, LONGEST_WAIT);
    if (count > 0) done += (size_t)count;
  }
  return 0;
}

// Returns NULL for a channel that is older than the save on trial, since that closes only if the save is
// kept.
static Channel *find_to_close(int64_t number) {
  Channel *channel = find(number);
  if (!channel || !channels.is_saving || number > CHANNEL_STANDARD_INPUT + channels.opened_before_save)
    return channel;
  channel->closes_with_save = true;
  return NULL;
}

int channel_close(int64_t number) {
  Channel *place = find_to_close(number);
  if (!place) return 0;
  Channel channel = take_out(place);
  int code = 0;
  if (!channel.shell.process) return code;
  if (!await_end(&channel.shell, &code)) {
    shell_kill(&channel.shell);
    ARRAY_PUSH(channels.ending, channel);
  }
  watch_end_command(sources_watch(), frame_is_top_level());
  return code;
}

void channel_abandon(int64_t number) {
  Channel *channel = find_to_close(number);
  if (channel) let_go(channel);
}

void channels_begin_save(void) {
  channels.is_saving = true;
  channels.opened_before_save = channels.opened;
}

void channels_end_save(bool kept) {
  channels.is_saving = false;
  for (size_t i = channels.open.count; i-- > 0;) {
    Channel *channel = &channels.open.items[i];
    bool is_new = channel->number > CHANNEL_STANDARD_INPUT + channels.opened_before_save;
    bool closes = kept ? channel->closes_with_save : is_new;
    channel->closes_with_save = false;
    if (closes) let_go(channel);
  }
}

void channels_drop_frames_from(int frame) {
  for (size_t i = channels.open.count; i-- > 0;)
    if (channels.open.items[i].frame >= frame) let_go(&channels.open.items[i]);
}
