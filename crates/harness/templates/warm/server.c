// Linked into a C, C++ or Rust program, this takes over before any of the program's own code, and
// forks a copy of it for each input. docs/architecture.md has the protocol.

#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#define RESIDENT_UNIT 1
#else
#define RESIDENT_UNIT 1024
#endif

enum { OUT_OF_TIME = 256, MILLION = 1000000 };

struct request {
    int64_t microseconds, first_count;
};

struct reply {
    int64_t status, microseconds, memory;
    unsigned long long counts[];
};

unsigned long long *judge_counts;

#ifdef __linux__
// The set-up of <iostream> is a good part of a short run, and is the same for all of them.
extern void start_iostream(void *) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));
#else
static void (*const start_iostream)(void *) = NULL;
#endif

static void redirect(int stream, const char *path, int flags) {
    int file = path ? open(path, flags) : -1;
    if (file < 0 || dup2(file, stream) < 0) _exit(1);
    close(file);
}

static void send_all(int pipe, const char *bytes, size_t length) {
    while (length > 0) {
        ssize_t sent = write(pipe, bytes, length);
        if (sent < 0) _exit(1);
        bytes += sent;
        length -= (size_t)sent;
    }
}

// Returns only in a copy, which goes on to be the program, or at once in an ordinary run.
__attribute__((constructor(101))) static void serve(void) {
    const char *probes = getenv("JUDGE_PROBES");
    if (!probes) return;
    size_t counts = strtoul(probes, NULL, 10) * sizeof *judge_counts;
    size_t size = sizeof(struct reply) + counts;
    struct reply *reply = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    int requests = dup(0), replies = dup(1);
    if (reply == MAP_FAILED) _exit(1);
    judge_counts = reply->counts;
    redirect(0, getenv("JUDGE_INPUT"), O_RDONLY);
    redirect(1, getenv("JUDGE_OUTPUT"), O_WRONLY | O_APPEND);
    redirect(2, "/dev/null", O_WRONLY);
    struct request request;
    if (start_iostream) start_iostream(&request);
    send_all(replies, "!", 1);

    for (;;) {
        // The copy is made before it is asked for, while the harness is busy with the last one.
        pid_t copy = fork();
        if (copy == 0) {
            if (read(requests, &request, sizeof request) != sizeof request) _exit(0);
            close(requests);
            close(replies);
            memset(reply->counts, 0, counts);
            if (counts > 0) judge_counts[0] = (unsigned long long)request.first_count;
            lseek(0, 0, SEEK_SET);
            struct itimerval timer = {{0, 0}, {0, 0}};
            timer.it_value.tv_sec = request.microseconds / MILLION;
            timer.it_value.tv_usec = (suseconds_t)(request.microseconds % MILLION);
            setitimer(ITIMER_PROF, &timer, NULL);
            return;
        }
        int status;
        struct rusage used;
        if (copy < 0 || wait4(copy, &status, 0, &used) < 0) _exit(1);
        reply->status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
        if (reply->status == -SIGPROF) reply->status = OUT_OF_TIME;
        reply->microseconds = (int64_t)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) * MILLION +
                              used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        reply->memory = (int64_t)used.ru_maxrss * RESIDENT_UNIT;
        send_all(replies, (const char *)reply, size);
    }
}
