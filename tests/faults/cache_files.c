/* The kernel cache's files, without a driver. */
#include "cache_tests.h"
#include "opencl/cache.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

mishap while_writing;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
__typeof__(writev) __real_writev, __wrap_writev;

ssize_t __wrap_writev(int file, const struct iovec *parts, int count)
{
    ssize_t written = __real_writev(file, parts, while_writing == NO_MISHAP ? count : count / 2);
    if (while_writing == PROCESS_IS_KILLED)
        (void)raise(SIGKILL);
    return written;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const lw_cache_key key = {1, 2}, other_key = {1, 3};
static const unsigned char binary[] = "the machine code of a kernel";

static void store(lw_cache_key under) { lw_cache_store(under, binary, sizeof binary); }

static bool hits(lw_cache_key under)
{
    size_t size;
    unsigned char *found = lw_cache_load(under, &size);
    ck_assert(!found || (size == sizeof binary && memcmp(found, binary, size) == 0));
    bool hit = found != NULL;
    free(found);
    return hit;
}

/* Stores the only entry, and gives its path. */
static void store_one(char path[PATH_MAX])
{
    store(key);
    ck_assert(hits(key));
    ck_assert_int_eq(count_files(cache, path), 1);
}

static mode_t permissions(const char *path)
{
    struct stat facts;
    ck_assert_int_eq(stat(path, &facts), 0);
    return facts.st_mode & ACCESSPERMS;
}

START_TEST(entries_are_private_whatever_the_umask)
{
    char path[PATH_MAX];
    umask(0);
    store_one(path);
    ck_assert_uint_eq(permissions(cache), 0700);
    ck_assert_uint_eq(permissions(path), 0600);
}
END_TEST

START_TEST(a_key_depends_on_where_its_texts_end)
{
    lw_cache_key one = lw_cache_key_of((const char *[]){"ab", "c"}, 2),
                 two = lw_cache_key_of((const char *[]){"a", "bc"}, 2);
    ck_assert(one.low != two.low && one.high != two.high);
}
END_TEST

START_TEST(the_environment_moves_the_cache_or_turns_it_off)
{
    char expected[PATH_MAX];
    ck_assert_int_eq(chdir(scratch), 0);
    setenv("HOME", scratch, 1);
    setenv("XDG_CACHE_HOME", cache, 1);
    for (int i = 0; i < 2; i++) {
        setenv("LANEWISE_CACHE_DIR", i ? "off" : "", 1);
        store(key);
        ck_assert(!lw_cache_is_writable() && !hits(key) && count_files(scratch, NULL) == 0);
    }
    unsetenv("LANEWISE_CACHE_DIR");
    store(key);
    (void)snprintf(expected, sizeof expected, "%s/lanewise", cache);
    ck_assert_int_eq(count_files(expected, NULL), 1);
    setenv("XDG_CACHE_HOME", "not/absolute", 1);
    store(key);
    ck_assert_int_eq(count_files(".cache/lanewise", NULL), 1);
}
END_TEST

START_TEST(any_changed_bit_or_length_is_refused)
{
    char path[PATH_MAX];
    store_one(path);
    unsigned char entry[256] = {0};
    int file = open(path, O_RDONLY);
    size_t length = (size_t)read(file, entry, sizeof entry), size;
    close(file);
    for (size_t claimed = 0; claimed < sizeof entry; claimed++)
        ck_assert((lw_cache_parse(entry, claimed, key, &size) != NULL) == (claimed == length));
    for (size_t bit = 0; bit < 8 * length; bit++) {
        entry[bit / 8] ^= 1U << bit % 8;
        ck_assert_ptr_null(lw_cache_parse(entry, length, key, &size));
        entry[bit / 8] ^= 1U << bit % 8;
    }
    ck_assert_ptr_null(lw_cache_parse(entry, length, other_key, &size));
}
END_TEST

START_TEST(only_the_users_own_private_files_are_read)
{
    char path[PATH_MAX], aside[PATH_MAX];
    store_one(path);
    ck_assert(chmod(path, 0620) == 0 && !hits(key));
    ck_assert(chmod(path, 0600) == 0 && hits(key));
    if (chown(path, geteuid() + 1, -1) == 0) /* only root can */
        ck_assert(!hits(key) && chown(path, geteuid(), -1) == 0);
    (void)snprintf(aside, sizeof aside, "%s/aside", scratch);
    ck_assert(rename(path, aside) == 0 && symlink(aside, path) == 0 && !hits(key));
    ck_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0 && !hits(key));
    store_one(path);
    ck_assert(unlink(path) == 0 && mkdir(path, 0700) == 0);
    store(key);
    ck_assert(!hits(key) && count_files(cache, NULL) == 1);
}
END_TEST

START_TEST(a_full_disk_or_a_file_size_limit_leaves_nothing_behind)
{
    while_writing = DISK_FILLS;
    store(key);
    while_writing = NO_MISHAP;
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, before.rlim_max});
    store(key);
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_int_eq(count_files(cache, NULL), 0);
}
END_TEST

/* A sparse file of a quarter of the limit, last used `when`. */
static void plant(const char *name, time_t when)
{
    int file = open(name, O_WRONLY | O_CREAT, 0600);
    ck_assert(ftruncate(file, LW_CACHE_LIMIT / 4) == 0 &&
              futimens(file, (struct timespec[]){{when, 0}, {when, 0}}) == 0);
    close(file);
}

START_TEST(beyond_the_limit_the_least_recently_used_go_and_other_files_stay)
{
    static const char *const names[] = {
        "lanewise-notes.txt",
        "lanewise-0000000000000000000000000000000a.Ab12Cd",
        "lanewise-0000000000000000000000000000000b",
        "lanewise-0000000000000000000000000000000c",
        "lanewise-0000000000000000000000000000000d",
        "lanewise-0000000000000000000000000000000e",
    };
    char path[PATH_MAX];
    store_one(path);
    ck_assert(utimensat(AT_FDCWD, path, (struct timespec[]){{1, 0}, {1, 0}}, 0) == 0 && hits(key));
    ck_assert_int_eq(chdir(cache), 0);
    for (int i = 0; i < 6; i++)
        plant(names[i], 10 + i);
    store(other_key);
    for (int i = 0; i < 6; i++)
        ck_assert_msg((access(names[i], F_OK) == 0) == (i == 0 || i > 2), "%s", names[i]);
    ck_assert(hits(key) && hits(other_key));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("Kernel cache");
    TCase *tests = add_case(suite, "files");
    tcase_add_checked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_test(tests, entries_are_private_whatever_the_umask);
    tcase_add_test(tests, a_key_depends_on_where_its_texts_end);
    tcase_add_test(tests, the_environment_moves_the_cache_or_turns_it_off);
    tcase_add_test(tests, any_changed_bit_or_length_is_refused);
    tcase_add_test(tests, only_the_users_own_private_files_are_read);
    tcase_add_test(tests, a_full_disk_or_a_file_size_limit_leaves_nothing_behind);
    tcase_add_test(tests, beyond_the_limit_the_least_recently_used_go_and_other_files_stay);
    tests = add_case(suite, "driver");
    tcase_add_checked_fixture(tests, make_scratch, remove_scratch);
    add_tests_with_a_driver(tests);
    return suite;
}
