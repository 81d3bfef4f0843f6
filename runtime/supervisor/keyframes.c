// Chooses the keyframes that the supervisor is to have, and writes them off the frame's time.
#include "supervisor/keyframes.h"

#include "capture/file.h"
#include "capture/take.h"
#include "platform/files.h"
#include "platform/system.h"
#include "services/clock.h"
#include "services/journal.h"
#include "services/tape.h"
#include "supervisor/journal_ring.h"
#include "timeline/recorder.h"

// The writer rests for INTERVAL, and for REST_FACTOR times as long as it has worked. After an edit,
// which a new process may not be able to make again, it rests only as long as it has worked.
#define INTERVAL OS_SECOND
enum { REST_FACTOR = 20, SWAP_PATIENCE_MILLISECONDS = 50 };

static struct {
    os_thread *thread;
    gft_lock lock;
    os_condition changed;
    bool is_closing;

    // The main thread's while `is_busy` is false, and otherwise the writer's.
    atomic_bool is_busy;
    capture_image *image;
    handed_keyframe *target;
    uint32_t number;
    gft_path folder;
    bool is_unused[HANDOVER_KEYFRAMES];
    uint64_t ended;
    uint64_t took;
    gft_error failure; // of the last write; empty if it went well

    bool is_urgent;
    bool has_warned;
} writer;

static gft_path path_of(const char *folder, const handed_keyframe *handed) {
    char name[32];
    gft_path path = {""};
    (void)snprintf(name, sizeof name, "keyframe-%d", (int)(handed - handover->keyframes));
    gft_path_join(&path, folder, name);
    return path;
}

static bool write_piece(gft_bytes piece, void *stream) {
    return fwrite(piece.data, 1, piece.size, stream) == piece.size;
}

// A file is removed rather than emptied or renamed over, which would send it to the disk.
static void write_image(void) {
    const uint64_t began = os_now();
    for (uint32_t i = 0; i < HANDOVER_KEYFRAMES; i++) {
        if (writer.is_unused[i]) {
            os_remove_file(path_of(writer.folder.text, &handover->keyframes[i]).text);
        }
    }
    const gft_path path = path_of(writer.folder.text, writer.target);
    gft_error cause = {"its disk may be full"};
    FILE *stream = os_create_file(path.text, &cause);
    const bool written = stream && capture_image_write(writer.image, write_piece, stream);
    writer.failure.message[0] = '\0';
    if (stream && fclose(stream) == 0 && written) {
        writer.target->whole_number = writer.number;
    } else {
        gft_fail(&writer.failure, "cannot write %s: %s", path.text, cause.message);
    }
    writer.ended = os_now();
    writer.took = writer.ended - began;
}

static void work(uint32_t index) {
    (void)index;
    os_lock(&writer.lock);
    while (writer.is_busy || !writer.is_closing) {
        if (!writer.is_busy) {
            os_wait(&writer.changed, &writer.lock);
            continue;
        }
        os_unlock(&writer.lock);
        write_image();
        os_lock(&writer.lock);
        writer.is_busy = false;
        os_wake_all(&writer.changed);
    }
    os_unlock(&writer.lock);
}

// Whether the writer is idle by then.
static bool await_writer(uint32_t milliseconds) {
    os_lock(&writer.lock);
    if (writer.is_busy) {
        os_wait_at_most(&writer.changed, &writer.lock, milliseconds);
    }
    os_unlock(&writer.lock);
    return !writer.is_busy;
}

// Those are the last two, and the one before each new build.
static bool is_needed(const handed_keyframe *handed) {
    const handed_keyframe *last = handover_keyframe_until(UINT64_MAX);
    bool needed = last && (handed == last ||
                           (last->place && handed == handover_keyframe_until(last->place - 1)));
    for (uint32_t i = 0; !needed && i < handover->module_count; i++) {
        const handed_module *record = &handover->modules[i];
        needed = record->is_new && handed == handover_keyframe_until(record->swapped_at);
    }
    return needed;
}

// If all are needed, the oldest gives way.
static handed_keyframe *make_room(void) {
    handed_keyframe *chosen = handover->keyframes;
    for (uint32_t i = 0; i < HANDOVER_KEYFRAMES; i++) {
        handed_keyframe *handed = &handover->keyframes[i];
        writer.is_unused[i] = !is_needed(handed);
        handed->number = writer.is_unused[i] ? 0 : handed->number;
        chosen = handed->number < chosen->number ? handed : chosen;
    }
    chosen->number = 0;
    writer.is_unused[chosen - handover->keyframes] = true;
    return chosen;
}

static handed_keyframe *reserve(uint64_t place, journal_position journal, bool is_start) {
    const bool is_replay = gft_journal->file_mode() == GFT_JOURNAL_REPLAYING;
    if (!is_replay && journal.offset < handover->journal_first) {
        journal_ring_write(journal.offset, tape_from(journal.offset));
    }
    handed_keyframe *handed = make_room();
    handed->is_start = is_start;
    handed->place = place;
    handed->journal_offset = journal.offset;
    handed->journal_line = journal.line;
    handed->number = ++handover->keyframes_made;
    return handed;
}

// The writer must be idle.
static bool submit(capture *taken, uint64_t place, journal_position journal, gft_error *error) {
    capture_image_free(writer.image);
    writer.image = capture_image_make(taken, error);
    writer.ended = os_now();
    writer.is_urgent = false;
    writer.thread = writer.thread ? writer.thread : os_thread_start("graft handover", work, 0);
    if (!writer.image || !writer.thread) {
        return writer.image && gft_fail(error, "the system has no more threads to give");
    }
    gft_path_join(&writer.folder, "", gft_host->run_folder());
    writer.target = reserve(place, journal, false);
    writer.number = writer.target->number;
    os_lock(&writer.lock);
    writer.is_busy = true;
    os_wake_all(&writer.changed);
    os_unlock(&writer.lock);
    return true;
}

// History's last keyframe, unless the supervisor has it.
static const keyframe *unhanded_keyframe(void) {
    const keyframe *last = history_keyframe_until(UINT64_MAX);
    const handed_keyframe *handed = handover_keyframe_until(UINT64_MAX);
    return last && (!handed || handed->place < last->place) ? last : NULL;
}

void keyframes_begin(void) {
    for (uint32_t i = 0; i < HANDOVER_KEYFRAMES; i++) {
        handover->keyframes[i].number = 0;
    }
    handover->journal_first = handover->journal_size =
        gft_journal->file_mode() == GFT_JOURNAL_REPLAYING ? 0 : journal_tell().offset;
    if (recorder_budget()) {
        handed_keyframe *start = reserve(clock_time.frame, journal_tell(), true);
        start->whole_number = start->number;
    }
    writer.ended = os_now();
}

static void finish_last_write(void) {
    capture_image_free(writer.image);
    writer.image = NULL;
    if (writer.failure.message[0] && !writer.has_warned) {
        writer.has_warned = true;
        gft_log_warning("a new process may not get the world back: %s", writer.failure.message);
    }
}

void keyframes_follow_history(void) {
    const frame_record *record = history_frame(clock_time.frame - 1);
    const keyframe *first = history_keyframe(0);
    writer.is_urgent |=
        record && (record->is_disturbed || (clock_time.frame == first->place + 1 && first->place));
    if (writer.is_busy) {
        return;
    }
    if (writer.image) {
        finish_last_write();
    }
    const keyframe *k = unhanded_keyframe();
    if (!k) {
        return;
    }
    const bool is_urgent = writer.is_urgent || !handover_keyframe_until(UINT64_MAX);
    const uint64_t rest = is_urgent && !writer.failure.message[0]
                              ? writer.took
                              : INTERVAL + REST_FACTOR * writer.took;
    if (os_now() - writer.ended >= rest) {
        submit(k->taken, k->place, k->journal, &writer.failure);
    }
}

void keyframes_secure_before_swap(void) {
    const keyframe *k = await_writer(SWAP_PATIENCE_MILLISECONDS) ? unhanded_keyframe() : NULL;
    if (k && submit(k->taken, k->place, k->journal, &writer.failure)) {
        await_writer(SWAP_PATIENCE_MILLISECONDS);
    }
}

bool keyframes_hand_over_now(gft_error *error) {
    while (!await_writer(SWAP_PATIENCE_MILLISECONDS)) {
    }
    capture *taken = capture_is_possible(GFT_CAPTURE_KEYFRAME, "a keyframe", error)
                         ? capture_take(GFT_CAPTURE_KEYFRAME, error)
                         : NULL;
    const bool is_begun = taken && submit(taken, clock_time.frame, journal_tell(), error);
    capture_release(taken);
    while (!await_writer(SWAP_PATIENCE_MILLISECONDS)) {
    }
    return is_begun &&
           (!writer.failure.message[0] || gft_fail(error, "%s", writer.failure.message));
}

capture *keyframes_read(const handed_keyframe *handed, gft_error *error) {
    if (handed->is_start) {
        return capture_take(GFT_CAPTURE_KEYFRAME, error);
    }
    gft_bytes file;
    if (!os_map_file(path_of(gft_host->run_folder(), handed).text, &file, error)) {
        return NULL;
    }
    capture *read = capture_read(file, error);
    os_unmap_file(file);
    return read;
}

void keyframes_close(void) {
    if (writer.thread) {
        os_lock(&writer.lock);
        writer.is_closing = true;
        os_wake_all(&writer.changed);
        os_unlock(&writer.lock);
        os_thread_join(writer.thread);
    }
    capture_image_free(writer.image);
    memset(&writer, 0, sizeof writer);
}
