// Reads and writes a bundle's manifest, and starts a bundle by it.
#include "install/manifest.h"

#include "install/crash_report.h"
#include "install/paths.h"
#include "platform/files.h"
#include "platform/library.h"

#include <graft/json.h>
#include <graft/types.h>

bool manifest_read(bundle_manifest *manifest, const char *folder, gft_error *error) {
    *manifest = gft_defaults(bundle_manifest);
    const char *path = gft_name_text(path_name(folder, MANIFEST_FILE));
    gft_file text;
    gft_error cause;
    if (!os_read_file(path, (gft_allocator){0}, &text, &cause)) {
        return gft_fail(error, "cannot read %s: %s", path, cause.message);
    }
    gft_json_document *document = gft_json->parse(gft_file_bytes(text), path, error);
    gft_file_free(&text);
    const bool ok =
        document && gft_json->check_version(document, 1, error) &&
        gft_json->read(&(gft_json_reader){.document = document}, gft_json->root(document),
                       gft_type_of(bundle_manifest), manifest, error) &&
        (manifest->name.text || gft_fail(error, "%s names no game", path));
    gft_json->close(document);
    return ok;
}

bool manifest_write(const bundle_manifest *manifest, const char *folder, gft_error *error) {
    gft_json_writer *writer =
        gft_json->open_writer(gft_name_text(path_name(folder, MANIFEST_FILE)), error);
    gft_json->write(writer, NULL, gft_type_of(bundle_manifest), manifest);
    return writer && gft_json->finish(writer, error);
}

void manifest_release(bundle_manifest *manifest) {
    gft_types->release(gft_type_of(bundle_manifest), manifest, 1);
}

bool manifest_start(gft_name *set, gft_error *error) {
    const char *folder = install_paths()->bundle.text;
    bundle_manifest manifest;
    bool ok = manifest_read(&manifest, folder, error);
    if (ok) {
        crash_report_prepare(manifest.name); // a library may crash as it is loaded
    }
    for (uint32_t i = 0; ok && i < manifest.libraries.count; i++) {
        const bundled_library *library = &manifest.libraries.items[i];
        ok = os_library_preload(gft_name_text(path_name(folder, gft_name_text(library->path))),
                                library->fallback, error);
    }
    if (ok) {
        gft_path path;
        (void)snprintf(path.text, sizeof path.text, BUNDLE_DATA "/%s.json", manifest.name.text);
        *set = path_name(folder, path.text);
    }
    manifest_release(&manifest);
    return ok;
}
