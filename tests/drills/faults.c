// Preloaded into the drills, to fail a chosen write or move the calendar without touching the machine.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <time.h>

long writes, first_to_fail, clock_shift;
int failure;

static int fails(int only_when_read_only) {
    if (!failure || (only_when_read_only && failure != EROFS) || writes++ < first_to_fail) return 0;
    errno = failure;
    return 1;
}

// SQLite writes a page at a time. Of a run of writes to one file, only the first two count as places to fail.
static int write_fails(int handle) {
    static int last, run;
    run = writes && handle == last ? run + 1 : 0;
    last = handle;
    return (run < 2 || writes > first_to_fail) && fails(0);
}

static int is_file(int handle) {
    struct stat about;
    return handle > 2 && !fstat(handle, &about) && S_ISREG(about.st_mode);
}

#define REAL(result, name) ((result (*)())dlsym(RTLD_NEXT, #name))

long write(int to, void *data, long size) {
    return failure && is_file(to) && write_fails(to) ? -1 : REAL(long, write)(to, data, size);
}
long pwrite64(int to, void *data, long size, long at) {
    return write_fails(to) ? -1 : REAL(long, pwrite64)(to, data, size, at);
}
int rename(const char *from, const char *to) { return fails(1) ? -1 : REAL(int, rename)(from, to); }
int unlink(const char *path) { return fails(1) ? -1 : REAL(int, unlink)(path); }

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return flags & O_ACCMODE && fails(1) ? -1 : REAL(int, open64)(path, flags, mode);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    static int (*real)();
    if (!real) real = REAL(int, clock_gettime);
    int outcome = real(clock, now);
    if (clock == CLOCK_REALTIME) now->tv_sec += clock_shift;
    return outcome;
}
