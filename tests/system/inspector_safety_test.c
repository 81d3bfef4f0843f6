// What the inspector's server refuses, and clients that misbehave. Each test talks only to the game
// that it has started.
// Labels: threaded only-linux needs-http
#include "system/inspected.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

static int connect_and_send(const char *text) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)game.port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(client >= 0);
    REQUIRE(connect(client, (const struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(send(client, text, strlen(text), MSG_NOSIGNAL) == (ssize_t)strlen(text));
    return client;
}

// Up to and with `end`, or else all that comes.
static const char *receive(int client, const char *end) {
    char text[4096] = "";
    for (size_t length = 0; length + 1 < sizeof text && !strstr(text, end) &&
                            recv(client, text + length, 1, 0) == 1;) {
        length += text[length] != '\0';
    }
    return sandbox_format("%s", text);
}

static int ask_for_socket(const char *token, const char *origin) {
    return connect_and_send(
        sandbox_format("GET /api?token=%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nOrigin: %s\r\n"
                       "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                       "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                       token, game.port, origin));
}

static int open_socket(void) {
    const int client = ask_for_socket(game.token, game.address);
    assert_contains(receive(client, "\r\n\r\n"), "HTTP/1.1 101");
    return client;
}

static void assert_socket_refused(const char *token, const char *origin, const char *status) {
    const int client = ask_for_socket(token, origin);
    assert_contains(receive(client, "\r\n"), status);
    close(client);
}

// Of under 126 bytes, with a mask of zeros.
static void send_message(int client, const char *text) {
    uint8_t frame[132] = {0x81, (uint8_t)(0x80 | strlen(text))};
    const size_t size = 6 + (size_t)snprintf((char *)frame + 6, sizeof frame - 6, "%s", text);
    REQUIRE(send(client, frame, size, MSG_NOSIGNAL) == (ssize_t)size);
}

// The local addresses of the game's listening sockets, as the kernel spells them.
static const char *listeners(void) {
    return run_ok("sh", "-c",
                  sandbox_format(
                      "for n in $(readlink /proc/%d/fd/* | sed -n 's/^socket:.//p' | tr -d ]);"
                      " do cat /proc/net/tcp* | awk -v n=$n '$10 == n && $4 == \"0A\" {print $2}'; "
                      "done",
                      process_game_id(&game.child)))
        .out;
}

TEST(it_listens_only_when_asked_and_only_on_loopback) {
    game_start(NULL);
    assert_string_equal(listeners(), sandbox_format("0100007F:%04X\n", (unsigned)game.port));
    game_stop();
    game.child = launch(GRAFT, "run", ".");
    assert_string_equal(listeners(), "");
    game_stop();
}

TEST(a_foreign_host_or_origin_is_refused) {
    static const char *const headers[] = {"Host: game.example",
                                          "Host: localhost.example",
                                          "Host: 127.0.0.1.example",
                                          "Host: localhost:80@game.example",
                                          "Host:",
                                          "Origin: http://game.example",
                                          "Origin: null",
                                          "Origin: http://127.0.0.1:1"};
    game_start(NULL);
    for (size_t i = 0; i < GFT_COUNT(headers); i++) {
        assert_status(curl("/api/status", "--header", headers[i]), 403);
        assert_status(curl("/", "--header", headers[i]), 403);
    }
    assert_status(curl("/", "--header", "Host: localhost:8080"), 200);
    assert_status(curl("/", "--header", sandbox_format("Origin: %s", game.address)), 200);
    assert_socket_refused(game.token, "http://game.example", " 403 ");
    game_stop();
}

TEST(every_command_needs_the_token_of_this_run) {
    game_start(NULL);
    const char *earlier = game.token;
    game_stop();
    game_launch("0");
    assert_int_equal(strlen(game.token), 32);
    const char *const wrong[] = {"", earlier, game.token + 1, sandbox_format("%s0", game.token)};
    for (size_t i = 0; i < GFT_COUNT(wrong); i++) {
        assert_status(curl("/api/pause", "--data", "{}", "--header",
                           sandbox_format("Authorization: Bearer %s", wrong[i])),
                      401);
        assert_status(curl(sandbox_format("/api/status?token=%s", wrong[i]), "--get"), 401);
        assert_socket_refused(wrong[i], game.address, " 401 ");
    }
    static const char *const paths[] = {"/api", "/api/log", "/api/get?entity=queen", "/api/qeury"};
    for (size_t i = 0; i < GFT_COUNT(paths); i++) {
        assert_status(curl(paths[i], "--get"), 401);
    }
    const char *batch = curl("/api", "--data", "{\"pause\": {}, \"status\": {}}");
    assert_status(batch, 401);
    assert_lacks(batch, "paused");
    assert_status(get("/api/pause"), 405);
    assert_contains(curl(sandbox_format("/api/status?token=%s", game.token), "--get"),
                    "'paused': false");
    assert_lacks(post("", "{'log': {}, 'events': {}, 'modules': {}}"), game.token);
    assert_contains(get("/api/get?module=http"), "no state that is saved");
    game_stop();
}

TEST(the_token_is_taken_from_the_environment) {
    machine_set_variable("GRAFT_TOKEN", "a+b/c=");
    game_start(NULL);
    machine_set_variable("GRAFT_TOKEN", NULL);
    assert_string_equal(game.token, "a%2Bb%2Fc%3D");
    close(open_socket());
    assert_status(curl("/api/status", "--header", "Authorization: Bearer a+b/c="), 200);
    assert_status(curl("/api/status", "--header", "Authorization: Bearer a+b/c"), 401);
    game_stop();
    game_attend(launch("env", "GRAFT_TOKEN=", GRAFT, "run", ".", "--inspect", "0"));
    assert_int_equal(strlen(game.token), 32);
    game_stop();
    const char *const unfit[] = {"GRAFT_TOKEN=two words", sandbox_format("GRAFT_TOKEN=%0257d", 0)};
    for (size_t i = 0; i < GFT_COUNT(unfit); i++) {
        const outcome result =
            run("env", unfit[i], GRAFT, "run", ".", "--frames", "1", "--inspect", "0");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "GRAFT_TOKEN must be at most 256");
    }
}

TEST(only_the_pages_own_files_are_served) {
    static const char *const paths[] = {"/graft.json",
                                        "/secret.js",
                                        "/tsconfig.json",
                                        "/../sets/game.json",
                                        "/%2e%2e/%2e%2e/README.md",
                                        "/..%5csecret.js",
                                        "/inspector/main.js"};
    sandbox_write("secret.js", "secret");
    sandbox_write("inspector/main.js", "secret");
    game_start(NULL);
    assert_contains(curl("/", "--include"), "Content-Security-Policy: default-src 'self';");
    assert_contains(get("/main.js"), "import {");
    for (size_t i = 0; i < GFT_COUNT(paths); i++) {
        assert_status(get(paths[i]), 404);
    }
    assert_status(curl("/main.js", "--request", "PUT"), 405);
    assert_status(curl("/main.js", "--request", "DELETE"), 405);
    game_stop();
}

TEST(requests_and_sockets_are_bounded) {
    game_start(NULL);
    const int greedy = connect_and_send(
        "POST /api/status HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1048577\r\n\r\n");
    assert_contains(receive(greedy, "\r\n"), " 413 ");
    close(greedy);
    assert_status(post("status", sandbox_format("{%1048574s}", "")), 200);
    assert_lacks(curl("/api/status", "--header", authorization(), "--header",
                      sandbox_format("Padding: %017000d", 0)),
                 "=> 200");
    assert_status(post("status", sandbox_format("%0200000d", 0)), 400);
    int sockets[8];
    for (size_t i = 0; i < GFT_COUNT(sockets); i++) {
        sockets[i] = open_socket();
        send_message(sockets[i], "{\"status\": {}}");
        assert_contains(receive(sockets[i], "}}"), "\"entities\": 3");
    }
    assert_socket_refused(game.token, game.address, " 503 ");
    assert_status(get("/api/status"), 200);
    game_stop(); // with them all open
    for (size_t i = 0; i < GFT_COUNT(sockets); i++) {
        close(sockets[i]);
    }
}

// An object with this member so many times.
static const char *repeated(const char *member, int count) {
    const char *members = "";
    for (int i = 0; i < count; i++) {
        members = sandbox_format("%s%s,", members, member);
    }
    return sandbox_format("{%s}", members);
}

static const char *set_legs(int legs, int times) {
    const char *edit = sandbox_format("'Beetle': {'legs': %d}", legs);
    return post("set",
                sandbox_format("{'entity': 'queen', 'components': %s}", repeated(edit, times)));
}

TEST(a_batch_a_set_or_a_page_that_is_too_long_is_refused_whole) {
    game_start(NULL);
    assert_int_equal(count_of(post("", repeated("'spawn': {}", 32)), "'id'"), 32);
    const char *refusal = post("", repeated("'spawn': {}", 33));
    assert_status(refusal, 400);
    assert_contains(refusal, "at most 32 commands");
    assert_near(number_in(get("/api/status"), "entities"), 3 + 32, 0);
    assert_status(set_legs(7, 64), 200);
    assert_contains(set_legs(8, 65), "at most 64 components");
    assert_contains(get("/api/get?entity=queen"), "'legs': 7");
    assert_status(get("/api/query?limit=1000"), 200);
    assert_contains(get("/api/query?limit=1001"), "from 1 to 1000");
    assert_status(get("/api/resources?limit=1000"), 200);
    assert_contains(get("/api/resources?limit=1001"), "at most 1000");
    game_stop();
}

// Each byte of the hoard takes three in a reply.
TEST(a_reply_that_is_too_large_is_refused_and_the_rest_of_its_batch_is_answered) {
    game_start(NULL);
    post("hoard", "{'count': 1398000}");
    const char *whole = get("/api/get?module=specimen");
    assert_in_range(strlen(whole), (4 << 20) - 1000, 4 << 20);
    post("hoard", "{'count': 1398102}");
    const char *refusal = get("/api/get?module=specimen");
    assert_status(refusal, 400);
    assert_contains(refusal, "the reply cannot be given");
    post("hoard", "{'count': 1000000}");
    const char *batch =
        post("", "{'get': {'module': 'specimen'}, 'get': {'module': 'specimen'}, 'status': {}}");
    assert_int_equal(count_of(batch, "'hoard'"), 1);
    assert_int_equal(count_of(batch, "the reply cannot be given"), 1);
    assert_int_equal(count_of(batch, "'entities': 3"), 1);
    game_stop();
}

TEST(frames_go_on_past_clients_that_stall_or_vanish) {
    game_start(NULL);
    post("hatch", "{'count': 1000}");
    const int deaf = open_socket();
    for (int i = 0; i < 100; i++) { // far more than the connection's buffers hold
        send_message(deaf, "{\"query\": {\"values\": true, \"limit\": 1000}}");
    }
    const int stalled[] = {
        deaf, connect_and_send(""), connect_and_send("GET /api/sta"),
        connect_and_send("POST /api HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")};
    for (int i = 0; i < 8; i++) {
        close(connect_and_send(sandbox_format(
            "GET /api/query HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n", authorization())));
    }
    const double first = number_in(get("/api/status"), "frame");
    while (number_in(get("/api/status"), "frame") < first + 120) {
    }
    assert_contains(receive(stalled[3], "\r\n"), " 408 ");
    game_stop();
    for (size_t i = 0; i < GFT_COUNT(stalled); i++) {
        close(stalled[i]);
    }
}

TEST(a_port_in_use_is_explained) {
    game_start(NULL);
    const outcome second =
        run(GRAFT, "run", ".", "--frames", "1", "--inspect", sandbox_format("%d", game.port));
    assert_int_equal(second.status, 1);
    assert_contains(second.err, sandbox_format("127.0.0.1:%d: the port is in use", game.port));
    assert_int_equal(run(GRAFT, "run", ".", "--inspect", "65536").status, 2);
    game_stop();
}

int main(void) {
    machine_set_variable("GRAFT_TOKEN", NULL);
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(it_listens_only_when_asked_and_only_on_loopback),
        WITH_PROCESSES(a_foreign_host_or_origin_is_refused),
        WITH_PROCESSES(every_command_needs_the_token_of_this_run),
        WITH_PROCESSES(the_token_is_taken_from_the_environment),
        WITH_PROCESSES(only_the_pages_own_files_are_served),
        WITH_PROCESSES(requests_and_sockets_are_bounded),
        WITH_PROCESSES(a_batch_a_set_or_a_page_that_is_too_long_is_refused_whole),
        WITH_PROCESSES(a_reply_that_is_too_large_is_refused_and_the_rest_of_its_batch_is_answered),
        WITH_PROCESSES(frames_go_on_past_clients_that_stall_or_vanish),
        WITH_PROCESSES(a_port_in_use_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
