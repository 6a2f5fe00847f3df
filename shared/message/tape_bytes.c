/* A tape as a stream of MessagePack values: integers, strings, nil, and decimal strings for numbers
 * beyond 64 bits. */
#include <msgpack.h>

#include "shared/message/tape.h"

typedef struct {
    Tape tape;
    msgpack_packer packer;
} Writer;

typedef struct {
    Tape tape;
    const char *bytes;
    size_t size;
    msgpack_unpacked item;
} Reader;

static int append_bytes(void *buffer, const char *bytes, size_t size) {
    g_string_append_len(buffer, bytes, (gssize)size);
    return 0;
}

static bool write_text(Tape *tape, const char **text) {
    msgpack_packer *packer = &((Writer *)tape)->packer;
    return (*text == NULL ? msgpack_pack_nil(packer)
                          : msgpack_pack_str_with_body(packer, *text, strlen(*text))) == 0;
}

static bool write_number(Tape *tape, Number *value) {
    if (*value == (int64_t)*value) {
        return msgpack_pack_int64(&((Writer *)tape)->packer, (int64_t)*value) == 0;
    }
    NumberText decimal = number_text(*value);
    return write_text(tape, &(const char *){decimal.text});
}

GBytes *tape_write_bytes(Transfer transfer, const void *record) {
    GString *buffer = g_string_new(NULL);
    Writer writer = {.tape = {.number = write_number, .text = write_text}};
    msgpack_packer_init(&writer.packer, buffer, append_bytes);
    tape_start(&writer.tape);
    transfer(&writer.tape, (void *)record);
    tape_end(&writer.tape);
    return g_string_free_to_bytes(buffer);
}

/* The library allocates whatever size an array or a map claims to have, so it never sees one. */
static bool starts_container(unsigned char byte) {
    return (byte >= 0x80 && byte <= 0x9F) || (byte >= 0xDC && byte <= 0xDF);
}

static const msgpack_object *read_item(Reader *reader) {
    size_t offset = reader->size - reader->tape.items_left;
    if (offset == reader->size || starts_container((unsigned char)reader->bytes[offset]) ||
        msgpack_unpack_next(&reader->item, reader->bytes, reader->size, &offset) !=
            MSGPACK_UNPACK_SUCCESS) {
        return NULL;
    }
    reader->tape.items_left = reader->size - offset;
    return &reader->item.data;
}

/* The library gives an empty string no address. */
static char *copy_string(const msgpack_object *item) {
    return item != NULL && item->type == MSGPACK_OBJECT_STR
               ? g_strndup(item->via.str.size == 0 ? "" : item->via.str.ptr, item->via.str.size)
               : NULL;
}

static bool read_text(Tape *tape, const char **text) {
    const msgpack_object *item = read_item((Reader *)tape);
    g_autofree char *copy = copy_string(item);
    *text = g_intern_string(copy);
    return copy != NULL || (item != NULL && item->type == MSGPACK_OBJECT_NIL);
}

static bool read_number(Tape *tape, Number *value) {
    const msgpack_object *item = read_item((Reader *)tape);
    if (item != NULL && item->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *value = item->via.u64;
        return true;
    }
    if (item != NULL && item->type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        *value = item->via.i64;
        return true;
    }
    g_autofree char *decimal = copy_string(item);
    return decimal != NULL && number_parse(decimal, value);
}

const char *tape_read_bytes(GBytes *bytes, Transfer transfer, void *record) {
    Reader reader = {.tape = {.number = read_number, .text = read_text, .is_reading = true}};
    reader.bytes = g_bytes_get_data(bytes, &reader.size);
    reader.tape.items_left = reader.size;
    msgpack_unpacked_init(&reader.item);
    tape_start(&reader.tape);
    transfer(&reader.tape, record);
    tape_require(&reader.tape, reader.tape.items_left == 0, "bytes are left over");
    tape_end(&reader.tape);
    msgpack_unpacked_destroy(&reader.item);
    return reader.tape.fault;
}
