// Sharing a file with an editor. The system calls defined here let it save at a chosen moment, and let the
// file system refuse what NFS refuses.
#include "obj_scratch.h"
#include "os/atomic_file.h"
#include "os/watch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef enum { NEVER, WHILE_SYNCING, BEFORE_EXCHANGE, AFTER_EXCHANGE, WHILE_WAITING } Moment;

static struct {
  bool refuses_leases, refuses_exchange;
  int exchanges;
  void (*before_exchange_back)(void);
  bool fails_exchange_back;
  Moment moment;
  void (*editor)(void);
  int held;
  char path[256];
} scene;

static void reach(Moment moment) {
  if (scene.moment != moment) return;
  scene.moment = NEVER;
  scene.editor();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fcntl(int descriptor, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  long argument = va_arg(arguments, long);
  va_end(arguments);
  if (command == F_SETLEASE && scene.refuses_leases) return errno = EAGAIN, -1;
  return (int)syscall(SYS_fcntl, descriptor, command, argument);
}

int fsync(int descriptor) {
  reach(WHILE_SYNCING);
  return (int)syscall(SYS_fsync, descriptor);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
  if (scene.refuses_exchange) return errno = EINVAL, -1;
  if (++scene.exchanges == 2 && scene.fails_exchange_back) return errno = EIO, -1;
  if (scene.exchanges == 2 && scene.before_exchange_back) scene.before_exchange_back();
  reach(BEFORE_EXCHANGE);
  int result = (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
  reach(AFTER_EXCHANGE);
  return result;
}

int nanosleep(const struct timespec *wanted, struct timespec *left) {
  (void)wanted, (void)left;
  reach(WHILE_WAITING);
  return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static int begin_writing(const char *path, const char *text) {
  int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
  return descriptor;
}

static void save_in_place(void) { close(begin_writing(scene.path, "new")); }

static void save_by_renaming(void) {
  close(begin_writing(scratch_path("temporary"), "new"));
  assert_int_equal(rename(scratch_path("temporary"), scene.path), 0);
}

static void save_by_deleting(void) {
  unlink(scene.path);
  save_in_place();
}

static void open_only(void) { scene.held = open(scene.path, O_WRONLY | O_CLOEXEC); }

// As an editor does that had found the file by its name, and was held up before opening it.
static void save_into_what_was_found(void) {
  char link[64];
  snprintf(link, sizeof link, "/proc/self/fd/%d", scene.held);
  close(begin_writing(link, "new"));
}

static void set_scene(bool refuses_leases, Moment moment, void (*editor)(void)) {
  scene = (__typeof__(scene)){.refuses_leases = refuses_leases, .moment = moment, .editor = editor};
  snprintf(scene.path, sizeof scene.path, "%s", scratch_path("main.lua"));
  close(begin_writing(scene.path, "old"));
}

static bool edit(void) {
  char old[] = "old", edited[] = "tuned";
  Error error;
  bool done = file_edit(scene.path, &(Blob){old, 3}, &(Blob){edited, 5}, &error);
  if (!done) assert_string_equal(error.message, "another program has just saved it");
  return done;
}

static void assert_only_file_holds(const char *text) {
  Blob blob;
  Error error;
  assert_true(file_read(scene.path, 100, &blob, &error));
  assert_string_equal(blob.bytes, text);
  free(blob.bytes);
  DIR *folder = opendir(scratch_folder);
  int entries = 0;
  while (folder && readdir(folder)) entries++;
  if (folder) closedir(folder);
  assert_int_equal(entries, 3); // with . and ..
}

TEST(an_editors_save_stays_whenever_it_comes) {
  void (*const editors[])(void) = {save_in_place, save_by_renaming, save_by_deleting};
  for (int refuses_leases = 0; refuses_leases < 2; refuses_leases++)
    for (Moment moment = WHILE_SYNCING; moment <= WHILE_WAITING; moment++)
      for (size_t i = 0; i < COUNT_OF(editors); i++) {
        set_scene(refuses_leases, moment, editors[i]);
        assert_int_equal(edit(), moment >= AFTER_EXCHANGE);
        assert_int_equal(scene.moment, NEVER);
        assert_only_file_holds("new");
      }
}

TEST(an_editor_that_has_opened_the_file_keeps_it) {
  for (int refuses_leases = 0; refuses_leases < 2; refuses_leases++) {
    set_scene(refuses_leases, BEFORE_EXCHANGE, open_only);
    assert_false(edit());
    assert_int_equal(write(scene.held, "new", 3), 3);
    close(scene.held);
    assert_only_file_holds("new");
  }
}

TEST(a_save_into_the_replaced_file_is_put_back) {
  set_scene(false, WHILE_WAITING, save_into_what_was_found);
  scene.held = open(scene.path, O_PATH | O_CLOEXEC);
  assert_false(edit());
  close(scene.held);
  assert_only_file_holds("new");
}

TEST(a_file_system_that_cannot_swap_is_still_edited) {
  set_scene(true, NEVER, NULL);
  scene.refuses_exchange = true;
  assert_true(edit());
  assert_only_file_holds("tuned");
  set_scene(true, WHILE_SYNCING, save_in_place);
  scene.refuses_exchange = true;
  assert_false(edit());
  assert_only_file_holds("new");
}

// Finds the one hidden file beside the edited one, and checks and removes it.
static void assert_kept(const char *text, const char *message) {
  FolderListing listing;
  assert_true(folder_list(scratch_folder, &listing));
  assert_int_equal(listing.count, 2);
  const char *path = scratch_path(listing.items[0]);
  if (!strstr(message, path)) fail_msg("'%s' does not name %s", message, path);
  Blob blob;
  Error error;
  assert_true(file_read(path, 100, &blob, &error));
  assert_string_equal(blob.bytes, text);
  free(blob.bytes);
  unlink(path);
  folder_listing_free(&listing);
}

static void assert_edit_fails_and_keeps(const char *text) {
  char old[] = "old", edited[] = "tuned";
  Error error;
  assert_false(file_edit(scene.path, &(Blob){old, 3}, &(Blob){edited, 5}, &error));
  assert_kept(text, error.message);
}

TEST(a_save_that_cannot_be_put_back_is_kept_and_named) {
  set_scene(false, BEFORE_EXCHANGE, save_in_place);
  scene.fails_exchange_back = true;
  assert_edit_fails_and_keeps("new");
}

static void save_again(void) { close(begin_writing(scene.path, "newer")); }

TEST(a_second_save_just_before_the_first_is_put_back_is_kept_and_named) {
  set_scene(false, BEFORE_EXCHANGE, save_in_place);
  scene.before_exchange_back = save_again;
  assert_edit_fails_and_keeps("newer");
  assert_only_file_holds("new");
}

static void find_file_and_save_later(void) {
  scene.held = open(scene.path, O_PATH | O_CLOEXEC);
  scene.moment = WHILE_WAITING;
  scene.editor = save_into_what_was_found;
}

static void save_first(void) { close(begin_writing(scene.path, "first")); }

TEST(a_second_save_into_what_the_swap_back_took_out_is_kept_and_named) {
  set_scene(false, BEFORE_EXCHANGE, save_first);
  scene.before_exchange_back = find_file_and_save_later;
  assert_edit_fails_and_keeps("new");
  close(scene.held);
  assert_only_file_holds("first");
}

static void save_and_open_after_the_swap(void) {
  save_in_place();
  scene.moment = AFTER_EXCHANGE;
  scene.editor = open_only;
}

TEST(a_save_is_put_back_though_another_program_has_opened_the_edit) {
  set_scene(false, BEFORE_EXCHANGE, save_and_open_after_the_swap);
  assert_edit_fails_and_keeps("tuned");
  close(scene.held);
  assert_only_file_holds("new");
}

static void save_and_leave_suddenly(void) {
  save_into_what_was_found();
  atomic_files_abandon();
}

TEST(a_sudden_exit_keeps_a_save_that_is_not_back_in_place_yet) {
  set_scene(false, WHILE_WAITING, save_and_leave_suddenly);
  scene.held = open(scene.path, O_PATH | O_CLOEXEC);
  scene.fails_exchange_back = true;
  assert_edit_fails_and_keeps("new");
  close(scene.held);
}

static int count_saves(Watch *watch) {
  int saves = 0;
  for (int frame = 0; frame < 4; frame++) saves += watch_changed(watch);
  return saves;
}

TEST(a_file_is_read_and_its_half_written_save_waits_with_leases_or_without) {
  for (int refuses_leases = 0; refuses_leases < 2; refuses_leases++) {
    set_scene(refuses_leases, NEVER, NULL);
    Watch watch = {0};
    Blob blob;
    Error error;
    assert_true(watch_read(&watch, scene.path, 100, &blob, &error));
    assert_string_equal(blob.bytes, "old");
    free(blob.bytes);
    int writer = begin_writing(scene.path, "half");
    assert_int_equal(count_saves(&watch), 0);
    close(writer);
    assert_int_equal(count_saves(&watch), 1);
    watch_free(&watch);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_editors_save_stays_whenever_it_comes),
      cmocka_unit_test(an_editor_that_has_opened_the_file_keeps_it),
      cmocka_unit_test(a_save_into_the_replaced_file_is_put_back),
      cmocka_unit_test(a_save_that_cannot_be_put_back_is_kept_and_named),
      cmocka_unit_test(a_second_save_just_before_the_first_is_put_back_is_kept_and_named),
      cmocka_unit_test(a_second_save_into_what_the_swap_back_took_out_is_kept_and_named),
      cmocka_unit_test(a_save_is_put_back_though_another_program_has_opened_the_edit),
      cmocka_unit_test(a_sudden_exit_keeps_a_save_that_is_not_back_in_place_yet),
      cmocka_unit_test(a_file_system_that_cannot_swap_is_still_edited),
      cmocka_unit_test(a_file_is_read_and_its_half_written_save_waits_with_leases_or_without)};
  return cmocka_run_group_tests(tests, make_scratch, remove_scratch);
}
