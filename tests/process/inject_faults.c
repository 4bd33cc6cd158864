// Preloaded into hotframe to make system calls fail, as these environment variables select.
//
//   FAIL_CLOSE=TEXT       close(2) of a file whose path contains TEXT fails with EDQUOT
//   FAIL_ACCEPT=N,N,...   the first calls of accept4(2) fail with these error numbers
//   DENY_ACCEPT=1         every call of accept4(2) fails with EPERM
//   DENY_EXEC=mprotect    mprotect(2) with PROT_EXEC fails with EPERM
//   DENY_EXEC=mdwe        PR_SET_MDWE is set; the status is 77 if the kernel lacks it
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SET_MDWE = 65, MDWE_REFUSE_EXEC_GAIN = 1, UNSUPPORTED_STATUS = 77 };

static int fail_with(int error) {
    errno = error;
    return -1;
}

static int is_exec_denied_by(const char *method) {
    const char *value = getenv("DENY_EXEC");
    return value && strcmp(value, method) == 0;
}

__attribute__((constructor)) static void set_mdwe(void) {
    if (is_exec_denied_by("mdwe") && prctl(SET_MDWE, MDWE_REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0) {
        _exit(UNSUPPORTED_STATUS);
    }
}

int mprotect(void *address, size_t length, int protection) {
    if ((protection & PROT_EXEC) && is_exec_denied_by("mprotect")) return fail_with(EPERM);
    return syscall(SYS_mprotect, address, length, protection);
}

int close(int descriptor) {
    const char *text = getenv("FAIL_CLOSE");
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    int must_fail = text && readlink(link, path, sizeof path - 1) > 0 && strstr(path, text);
    int result = syscall(SYS_close, descriptor);
    return must_fail ? fail_with(EDQUOT) : result;
}

int accept4(int listener, void *address, void *length, int flags) {
    static char *remaining;
    if (getenv("DENY_ACCEPT")) return fail_with(EPERM);
    if (!remaining) remaining = getenv("FAIL_ACCEPT");
    if (remaining && *remaining) {
        int error = strtol(remaining, &remaining, 10);
        remaining += *remaining == ',';
        return fail_with(error);
    }
    return syscall(SYS_accept4, listener, address, length, flags);
}
