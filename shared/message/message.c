#include "shared/message/message.h"

#include <msgpack.h>

enum { MAX_DEPTH = 16 };

static int append_bytes(void *buffer, const char *bytes, size_t size) {
    g_string_append_len(buffer, bytes, (gssize)size);
    return 0;
}

static void pack_string(msgpack_packer *packer, const char *bytes, size_t size) {
    if (g_utf8_validate_len(bytes, size, NULL)) {
        msgpack_pack_str_with_body(packer, bytes, size);
    } else {
        msgpack_pack_bin_with_body(packer, bytes, size);
    }
}

static void pack(msgpack_packer *packer, json_t *value) {
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        msgpack_pack_map(packer, json_object_size(value));
        json_object_foreach(value, key, member) {
            pack_string(packer, key, strlen(key));
            pack(packer, member);
        }
        break;
    case JSON_ARRAY:
        msgpack_pack_array(packer, json_array_size(value));
        json_array_foreach(value, index, member) { pack(packer, member); }
        break;
    case JSON_STRING:
        pack_string(packer, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER: msgpack_pack_int64(packer, json_integer_value(value)); break;
    case JSON_REAL: msgpack_pack_double(packer, json_real_value(value)); break;
    case JSON_TRUE: msgpack_pack_true(packer); break;
    case JSON_FALSE: msgpack_pack_false(packer); break;
    case JSON_NULL: msgpack_pack_nil(packer); break;
    }
}

GBytes *message_encode(MessageKind kind, uint32_t run, json_t *body) {
    g_autoptr(json_t) frame = json_pack("[iiIo]", PROTOCOL_VERSION, (int)kind, (json_int_t)run,
                                        body != NULL ? body : json_object());
    GString *buffer = g_string_new(NULL);
    msgpack_packer packer;
    msgpack_packer_init(&packer, buffer, append_bytes);
    pack(&packer, frame);
    return g_string_free_to_bytes(buffer);
}

typedef struct {
    const char *bytes;
    size_t size, offset;
    msgpack_unpacked scalar;
} Reader;

/* The library allocates whatever size an array or a map claims to have, so we read their headers
 * ourselves. `fixed` is the first of 16 codes that hold a size; `sized` has a size of 2 bytes after
 * it, and the next code one of 4. */
static bool read_container_header(Reader *reader, unsigned fixed, unsigned sized, uint32_t *count) {
    unsigned code = (unsigned char)reader->bytes[reader->offset];
    if (code - fixed >= 16 && code - sized >= 2) {
        return false;
    }
    unsigned width = code - fixed < 16 ? 0 : 2 << (code - sized);
    *count = width == 0 ? code - fixed : 0;
    for (reader->offset++; width > 0 && reader->offset < reader->size; width--) {
        *count = *count << 8U | (unsigned char)reader->bytes[reader->offset++];
    }
    *count =
        width == 0 ? *count : UINT32_MAX; /* a header that is cut off has no members to match */
    return true;
}

static json_t *read_scalar(Reader *reader) {
    if (msgpack_unpack_next(&reader->scalar, reader->bytes, reader->size, &reader->offset) !=
        MSGPACK_UNPACK_SUCCESS) {
        return NULL;
    }
    const msgpack_object_union *as = &reader->scalar.data.via;
    switch (reader->scalar.data.type) {
    case MSGPACK_OBJECT_NIL: return json_null();
    case MSGPACK_OBJECT_BOOLEAN: return json_boolean(as->boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return as->u64 <= INT64_MAX ? json_integer(as->i64) : NULL;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return json_integer(as->i64);
    case MSGPACK_OBJECT_FLOAT64: return json_real(as->f64);
    case MSGPACK_OBJECT_STR: /* an empty one may have no pointer */
        return json_stringn_nocheck(as->str.size > 0 ? as->str.ptr : "", as->str.size);
    case MSGPACK_OBJECT_BIN: return json_stringn_nocheck(as->bin.ptr, as->bin.size);
    default: return NULL;
    }
}

static json_t *read_value(Reader *reader, unsigned depth) {
    if (reader->offset == reader->size || depth > MAX_DEPTH) {
        return NULL;
    }
    uint32_t count = 0;
    bool is_map = read_container_header(reader, 0x80, 0xDE, &count);
    if (!is_map && !read_container_header(reader, 0x90, 0xDC, &count)) {
        return read_scalar(reader);
    }
    g_autoptr(json_t) container = is_map ? json_object() : json_array();
    for (; count > 0; count--) {
        g_autoptr(json_t) key = is_map ? read_value(reader, depth + 1) : NULL;
        json_t *member = read_value(reader, depth + 1);
        if ((is_map ? json_object_set_new(container, json_string_value(key), member)
                    : json_array_append_new(container, member)) != 0) {
            return NULL;
        }
    }
    return g_steal_pointer(&container);
}

bool message_decode(GBytes *frame, Message *message) {
    Reader reader = {0};
    reader.bytes = g_bytes_get_data(frame, &reader.size);
    msgpack_unpacked_init(&reader.scalar);
    g_autoptr(json_t) fields = read_value(&reader, 0);
    msgpack_unpacked_destroy(&reader.scalar);
    json_int_t version = 0;
    json_int_t kind = 0;
    json_int_t run = 0;
    json_t *body = NULL;
    if (reader.offset != reader.size ||
        json_unpack(fields, "[IIIo!]", &version, &kind, &run, &body) != 0 ||
        version != PROTOCOL_VERSION || kind < 0 || kind >= MESSAGE_KIND_COUNT || run < 0 ||
        run > UINT32_MAX || !json_is_object(body)) {
        return false;
    }
    *message = (Message){(MessageKind)kind, (uint32_t)run, json_incref(body)};
    return true;
}
