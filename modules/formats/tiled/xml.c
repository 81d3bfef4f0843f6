// Parses an XML file into a tree of elements, through expat.
#include "document.h"

#include <graft/platform.h>

#include <expat.h>

typedef struct xml_reader {
    XML_Parser parser;
    gft_allocator scratch;
    xml_element top; // holds the outermost element
    xml_element *open;
    uint32_t count;
    uint32_t depth;
    gft_error refusal;
} xml_reader;

static void refuse(xml_reader *reader, const char *cause) {
    gft_error_set(&reader->refusal, cause);
    XML_StopParser(reader->parser, XML_FALSE);
}

static const char *copy_text(const xml_reader *reader, const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = gft_new(reader->scratch, char, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

// NULL if memory ran out.
static xml_element *make_element(const xml_reader *reader, const char *tag,
                                 const char **attributes) {
    size_t count = 0;
    while (attributes[count]) {
        count++;
    }
    xml_element *element = gft_new(reader->scratch, xml_element, 1);
    const char **copies = element ? gft_new(reader->scratch, const char *, count + 1) : NULL;
    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = copy_text(reader, attributes[i]);
        copies = copies[i] ? copies : NULL;
    }
    if (!copies) {
        return NULL;
    }
    *element = (xml_element){.tag = copy_text(reader, tag),
                             .attributes = copies,
                             .text.allocator = reader->scratch,
                             .parent = reader->open,
                             .line = (uint32_t)XML_GetCurrentLineNumber(reader->parser)};
    return element->tag ? element : NULL;
}

static void XMLCALL on_start(void *context, const char *tag, const char **attributes) {
    xml_reader *reader = context;
    if (++reader->count > TILED_MAX_ELEMENTS) {
        refuse(reader, "it has over 2,097,152 elements; choose a tile layer format other than XML");
        return;
    }
    if (++reader->depth > TILED_MAX_DEPTH) {
        refuse(reader, "its elements are nested more than 64 deep; use fewer groups");
        return;
    }
    xml_element *element = make_element(reader, tag, attributes);
    if (!element) {
        refuse(reader, "out of memory");
        return;
    }
    *(reader->open->last ? &reader->open->last->next : &reader->open->first) = element;
    reader->open = reader->open->last = element;
}

// Expat may still call this and the next after a refusal.
static void XMLCALL on_end(void *context, GFT_UNUSED const char *tag) {
    xml_reader *reader = context;
    if (!reader->refusal.message[0]) {
        reader->depth--;
        reader->open = reader->open->parent;
    }
}

// Text that follows a child element is only ever indentation.
static void XMLCALL on_text(void *context, const char *text, int length) {
    xml_reader *reader = context;
    xml_element *element = reader->open;
    const uint32_t end = element->text.count;
    if (element->first || reader->refusal.message[0]) {
        return;
    }
    if (!gft_array_resize(&element->text, end + (size_t)length + 1)) {
        refuse(reader, "out of memory");
        return;
    }
    element->text_line =
        end ? element->text_line : (uint32_t)XML_GetCurrentLineNumber(reader->parser);
    memcpy(element->text.items + end, text, (size_t)length);
    element->text.count--;
}

// Entities that a document declares could expand to any size.
static void XMLCALL on_doctype(void *context, GFT_UNUSED const char *name,
                               GFT_UNUSED const char *system, GFT_UNUSED const char *public_id,
                               int has_declarations) {
    if (has_declarations) {
        refuse(context, "its DOCTYPE has declarations, which are not read; save it from Tiled");
    }
}

static void explain(const xml_reader *reader, const char *name, gft_error *error) {
    const enum XML_Error code = XML_GetErrorCode(reader->parser);
    const bool ends_early = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    if (reader->refusal.message[0]) {
        *error = reader->refusal;
    } else if (ends_early && reader->open->tag) {
        gft_fail(error, "the file ends within the <%s> of line %u; save it again from Tiled",
                 reader->open->tag, reader->open->line);
    } else {
        gft_fail(error, "the XML is broken: %s; mend it here, or save it again from Tiled",
                 XML_ErrorString(code));
    }
    gft_fail(error, "%s:%u:%u: %s", name, (unsigned)XML_GetCurrentLineNumber(reader->parser),
             (unsigned)XML_GetCurrentColumnNumber(reader->parser) + 1, error->message);
}

const xml_element *xml_parse(gft_load *load, const char *name, gft_bytes bytes) {
    // An editor that saves a file as UTF-16 leaves its declaration saying UTF-8.
    gft_file converted;
    if (!gft_platform->decode_text(&bytes, load->scratch, &converted, &load->error)) {
        gft_fail(&load->error, "%s:1: %s", name, load->error.message);
        return NULL;
    }
    xml_reader reader = {.parser = XML_ParserCreate(converted.data ? "UTF-8" : NULL),
                         .scratch = load->scratch,
                         .top.text.allocator = load->scratch};
    if (!reader.parser) {
        gft_fail(&load->error, "out of memory");
        return NULL;
    }
    reader.open = &reader.top;
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    const bool parsed = XML_Parse(reader.parser, (const char *)bytes.data, (int)bytes.size,
                                  XML_TRUE) == XML_STATUS_OK;
    if (!parsed) {
        explain(&reader, name, &load->error);
    } else {
        reader.top.first->parent = NULL;
    }
    XML_ParserFree(reader.parser);
    return parsed ? reader.top.first : NULL;
}
