// The mixer's channels as the main thread sees them: it hands them out, and frees what they played.
#include "mixing/stream.h"
#include "state.h"

enum { SMALLEST_BUFFER = 64, LARGEST_BUFFER = 8192, LONGEST_CLOSING_MILLISECONDS = 250 };

// SDL's `disk` driver is no device, but a way to capture the mix.
static bool wants_device(void) {
    const char *driver = SDL_getenv("SDL_AUDIODRIVER");
    return !gft_host->options()->headless || (driver && strcmp(driver, "disk") == 0);
}

void channels_open(void) {
    if (!wants_device()) {
        return;
    }
    gft_error error = {"out of memory"};
    audio_output *output = gft_new(audio->heap, audio_output, 1);
    const int buffer = SDL_clamp(settings->buffer, SMALLEST_BUFFER, LARGEST_BUFFER);
    device *opened = output ? device_open(audio->heap, buffer, &error) : NULL;
    if (!opened) {
        gft_log_warning("there is no sound device (%s), so the game is silent", error.message);
        gft_delete(audio->heap, output, 1);
        return;
    }
    output->device = opened;
    audio->output = output;
}

static int count_used(void) {
    int count = 0;
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        count += audio->output->controls.channels[i].id != 0;
    }
    return count;
}

void channels_close(void) {
    if (!audio->output) {
        return;
    }
    // So that the run does not end with a click. A device that has stalled is not waited for.
    channels_stop_all();
    for (int waited = 0; count_used() > 0 && waited < LONGEST_CLOSING_MILLISECONDS; waited++) {
        channels_publish();
        SDL_Delay(1);
    }
    device_close(audio->output->device);
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        track_release(audio->output->controls.channels[i].track);
    }
    gft_delete(audio->heap, audio->output, 1);
    audio->output = NULL;
}

bool channels_have_room(void) {
    return audio->output && count_used() < CHANNEL_COUNT;
}

int channel_start(channel_control control) {
    audio_output *output = audio->output;
    for (int i = 0; output && i < CHANNEL_COUNT; i++) {
        if (output->controls.channels[i].id == 0) {
            output->uses = output->uses % (INT32_MAX / CHANNEL_COUNT) + 1;
            control.id = output->uses * CHANNEL_COUNT + i;
            control.track->references++;
            output->controls.channels[i] = control;
            return control.id;
        }
    }
    return 0;
}

channel_control *channel_of(int id) {
    channel_control *control =
        audio->output && id > 0 ? &audio->output->controls.channels[id % CHANNEL_COUNT] : NULL;
    return control && control->id == id ? control : NULL;
}

double channel_seconds(int id) {
    const channel_control *control = channel_of(id);
    if (!control) {
        return 0;
    }
    const channel_report *report = &audio->output->reports[id % CHANNEL_COUNT];
    return (report->id == id ? report->position : (double)control->first_frame) /
           control->track->rate;
}

void channel_stop(int id) {
    channel_control *control = channel_of(id);
    if (control) {
        control->stopped = true;
    }
}

void channels_stop_all(void) {
    for (int i = 0; audio->output && i < CHANNEL_COUNT; i++) {
        channel_stop(audio->output->controls.channels[i].id);
    }
}

void channels_publish(void) {
    audio_output *output = audio->output;
    if (!output) {
        return;
    }
    const float master = audio_fraction(settings->volume) * audio->buses[GFT_BUS_MASTER];
    output->controls.buses[GFT_BUS_SOUNDS] = master * audio->buses[GFT_BUS_SOUNDS];
    output->controls.buses[GFT_BUS_MUSIC] = master * audio->buses[GFT_BUS_MUSIC];
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        const channel_control *control = &output->controls.channels[i];
        if (control->id && control->track->stream && !control->stopped) {
            stream_prefetch(control->track->stream);
        }
    }
    mixer_exchange(device_mixer(output->device), &output->controls, output->reports);
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        channel_control *control = &output->controls.channels[i];
        control->ending.elapsed += control->is_ending ? gft_frame->time()->real_dt : 0;
        if (output->reports[i].id == control->id && output->reports[i].finished) {
            track_release(control->track);
            *control = (channel_control){0};
        }
    }
}
