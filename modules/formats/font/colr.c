// Finds a glyph's records in a COLR table.
#include "colr.h"

colr_place colr_table_of(const font_face *face) {
    hb_blob_t *blob =
        hb_face_reference_table(hb_font_get_face(face->shaper), HB_TAG('C', 'O', 'L', 'R'));
    unsigned size = 0;
    const uint8_t *bytes = (const uint8_t *)hb_blob_get_data(blob, &size);
    hb_blob_destroy(blob);
    return (colr_place){bytes, size};
}

// A glyph's record is of six bytes in both versions, and begins with its id.
static colr_place find_record(colr_place records, uint32_t count, uint32_t id) {
    for (uint32_t low = 0, high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const colr_place record = colr_skip(records, (uint64_t)middle * 6);
        if (colr_number(record, 0, 2) == id) {
            return record;
        }
        low = colr_number(record, 0, 2) < id ? middle + 1 : low;
        high = colr_number(record, 0, 2) < id ? high : middle;
    }
    return (colr_place){0};
}

colr_place colr_find_root(colr_place table, uint32_t id) {
    const colr_place list =
        colr_number(table, 0, 2) > 0 ? colr_follow(table, 14, 4) : (colr_place){0};
    const uint32_t link =
        colr_number(find_record(colr_skip(list, 4), colr_number(list, 0, 4), id), 2, 4);
    return link ? colr_skip(list, link) : (colr_place){0};
}

colr_place colr_find_layers(colr_place table, uint32_t id) {
    return find_record(colr_follow(table, 4, 4), colr_number(table, 2, 2), id);
}

colr_place colr_find_clip_box(colr_place table, uint32_t id) {
    const colr_place list =
        colr_number(table, 0, 2) > 0 ? colr_follow(table, 22, 4) : (colr_place){0};
    for (size_t i = 0, at = 5; i < colr_number(list, 1, 4) && at < list.size; i++, at += 7) {
        if (colr_number(list, at, 2) <= id && id <= colr_number(list, at + 2, 2)) {
            return colr_follow(list, at + 4, 3);
        }
    }
    return (colr_place){0};
}
