// A client of the run's own inspector, which also drives its overlay.
#include "tool_client.h"

#include "workshop.h"

#include <graft/http.h>

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

void tool_client_make_set(GFT_UNUSED const char *folder) {
    workshop_shell("echo '{\"extends\": \"counted\", \"modules\": [\"http\", \"inspector\"],"
                   " \"settings\": {\"memory\": {\"count_sites\": true}}}' >graft.json");
}

static double thread_time(void) {
    struct timespec now;
    GFT_ASSERT(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double tool_client_frame(void) {
    const double start = thread_time();
    bench_frame();
    return thread_time() - start;
}

const char *tool_client_request(const char *commands, void (*note)(double time)) {
    static char reply[1 << 20];
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)gft_http->port()),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    GFT_ASSERT(client >= 0 &&
               connect(client, (const struct sockaddr *)&address, sizeof address) == 0);
    GFT_ASSERT(dprintf(client,
                       "POST /api HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
                       "Content-Length: %zu\r\n\r\n%s",
                       gft_http->token(), strlen(commands), commands) > 0);
    do {
        note(tool_client_frame());
    } while (poll(&(struct pollfd){client, POLLIN, 0}, 1, 1) == 0);
    const ssize_t size = recv(client, reply, sizeof reply - 1, MSG_WAITALL);
    GFT_ASSERT(size > 0 && close(client) == 0);
    reply[size] = '\0';
    GFT_ASSERT(strstr(reply, " 200 OK") && !strstr(reply, "{\"error\""));
    return reply;
}

void tool_client_set_overlay(const char *json) {
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info) && strcmp(info.name, "overlay") != 0;) {
        i++;
    }
    GFT_ASSERT(gft_inspect->edit(info.state_type, info.state, json, NULL));
}

// Runs frames until the scene has loaded.
void tool_client_open(void) {
    for (int i = 0; i < 10; i++) {
        bench_frame();
    }
}

uint64_t tool_client_close(void) {
    return 0;
}

void tool_client_run_frames(void) {
    for (uint32_t i = 0; i < bench_items(); i++) {
        bench_frame();
    }
}
