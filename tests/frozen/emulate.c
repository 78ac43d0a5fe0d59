// qemu-user runs a program's children on the real processor. Preloaded, this keeps the model's in qemu.
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int execv(const char *path, char *const arguments[]) {
    char *emulated[64] = {"/usr/bin/qemu-x86_64", (char *)path};
    for (int n = 1; n < 62 && arguments[n]; n++) emulated[n + 1] = arguments[n];
    return syscall(SYS_execve, emulated[0], emulated, environ);
}
