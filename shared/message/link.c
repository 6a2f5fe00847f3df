#include "shared/message/link.h"

#include <errno.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, MAX_FRAME_BYTES = 1 << 30 };

/* Both ends are on one machine, so the byte order is theirs. */
typedef struct {
    uint32_t size;
    uint32_t peer;
} Header;

typedef struct {
    GString *bytes;
    size_t start; /* of what has not been dealt with */
} Buffer;

struct Link {
    int socket;
    Buffer input, output;
    bool is_closed;
};

static size_t buffer_size(const Buffer *buffer) { return buffer->bytes->len - buffer->start; }
static char *buffer_data(const Buffer *buffer) { return buffer->bytes->str + buffer->start; }

/* Moves the rest down only when that is cheaper than what it frees. */
static void buffer_consume(Buffer *buffer, size_t size) {
    buffer->start += size;
    if (buffer->start >= buffer_size(buffer)) {
        g_string_erase(buffer->bytes, 0, (gssize)buffer->start);
        buffer->start = 0;
    }
}

Link *link_new(int socket) {
    Link *link = g_new(Link, 1);
    *link = (Link){socket, {g_string_new(NULL), 0}, {g_string_new(NULL), 0}, false};
    return link;
}

void link_free(Link *link) {
    close(link->socket);
    g_string_free(link->input.bytes, true);
    g_string_free(link->output.bytes, true);
    g_free(link);
}

static void write_some(Link *link) {
    Buffer *output = &link->output;
    if (buffer_size(output) == 0) {
        return;
    }
    ssize_t count =
        send(link->socket, buffer_data(output), buffer_size(output), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
        buffer_consume(output, (size_t)count);
    } else if (errno != EAGAIN && errno != EINTR) {
        buffer_consume(output, buffer_size(output)); /* reading will find the other end gone */
    }
}

static void read_some(Link *link) {
    GString *bytes = link->input.bytes;
    size_t size = bytes->len;
    g_string_set_size(bytes, size + READ_BYTES);
    ssize_t count = recv(link->socket, bytes->str + size, READ_BYTES, MSG_DONTWAIT);
    link->is_closed |= count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    g_string_truncate(bytes, size + (size_t)MAX(count, 0));
}

void link_send_frame(Link *link, uint32_t peer, GBytes *frame) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(frame, &size);
    Header header = {(uint32_t)MIN(size, UINT32_MAX), peer};
    g_string_append_len(link->output.bytes, (const char *)&header, sizeof header);
    g_string_append_len(link->output.bytes, bytes, (gssize)size);
    write_some(link);
}

void link_send(Link *link, uint32_t peer, MessageKind kind, uint32_t run, json_t *body) {
    g_autoptr(GBytes) frame = message_encode(kind, run, body);
    link_send_frame(link, peer, frame);
}

bool link_is_congested(const Link *link) { return buffer_size(&link->output) > CONGESTION_BYTES; }

struct pollfd link_poll_request(const Link *link) {
    return (struct pollfd){link->socket, POLLIN | (buffer_size(&link->output) > 0 ? POLLOUT : 0),
                           0};
}

void link_pump(Link *link) {
    write_some(link);
    read_some(link);
}

GBytes *link_take(Link *link, uint32_t *peer) {
    Header header;
    if (buffer_size(&link->input) < sizeof header) {
        return NULL;
    }
    memcpy(&header, buffer_data(&link->input), sizeof header);
    link->is_closed |= header.size > MAX_FRAME_BYTES;
    if (buffer_size(&link->input) - sizeof header < header.size) {
        return NULL;
    }
    GBytes *frame = g_bytes_new(buffer_data(&link->input) + sizeof header, header.size);
    buffer_consume(&link->input, sizeof header + header.size);
    if (peer != NULL) {
        *peer = header.peer;
    }
    return frame;
}

bool link_is_closed(const Link *link) { return link->is_closed; }

void poll_for(struct pollfd *requests, size_t count, double seconds) {
    double whole = 0;
    double fraction = modf(CLAMP(seconds, 0, 3600), &whole);
    ppoll(requests, count, &(struct timespec){(time_t)whole, (long)(fraction * 1e9)}, NULL);
}

static void wait_and_pump(Link *link) {
    struct pollfd request = link_poll_request(link);
    poll_for(&request, 1, INFINITY);
    link_pump(link);
}

void link_flush(Link *link) {
    while (buffer_size(&link->output) > 0 && !link->is_closed) {
        wait_and_pump(link);
    }
}

GBytes *link_await(Link *link) {
    GBytes *frame = NULL;
    while ((frame = link_take(link, NULL)) == NULL && !link->is_closed) {
        wait_and_pump(link);
    }
    return frame;
}
