// Sums the channels, block by block. No gain ever jumps: each goes to its target along a short
// ramp.
#include "mixer.h"

enum { RAMP_BLOCKS = 4 }; // about 10 ms

// A loop whose first sample is louder than this was cut from the middle of a wave.
#define SILENT_SAMPLE 0.005f

void mixer_exchange(mixer *m, const mixer_controls *controls,
                    channel_report reports[CHANNEL_COUNT]) {
    SDL_LockMutex(m->lock);
    m->shared_controls = *controls;
    memcpy(reports, m->shared_reports, sizeof m->shared_reports);
    SDL_UnlockMutex(m->lock);
}

// The main thread's copy of a fade only grows older, until another fade takes its place.
static void follow_fade(fade_player *player, const audio_fade *given) {
    if (given->from != player->given.from || given->seconds != player->given.seconds ||
        given->elapsed < player->given.elapsed) {
        player->running = *given;
    }
    player->given = *given;
}

static bool is_leaving(const channel_player *player, const channel_control *control) {
    return control->stopped || (control->is_ending && fade_is_over(&player->ending.running));
}

static gft_vec2 target_gains(const mixer *m, const channel_player *player,
                             const channel_control *control) {
    if (control->paused || is_leaving(player, control)) {
        return (gft_vec2){0, 0};
    }
    const float ending = control->is_ending ? fade_volume(&player->ending.running, 0) : 1;
    const float volume = fade_volume(&player->fade.running, control->volume);
    // The clamps are for fades that came from a damaged save.
    return gft_vec2_scale(control->sides, gft_clamp(volume, 0, 1) * gft_clamp(ending, 0, 1) *
                                              m->controls.buses[control->bus]);
}

// A sound keeps its attack, unless it would begin in the middle of a wave.
static bool needs_ramp_in(const channel_control *control) {
    float left = 0, right = 0;
    if (control->loop) {
        track_read(control->track, true, 0, 1, &left, &right);
    }
    return control->joins_late || gft_max(gft_abs(left), gft_abs(right)) > SILENT_SAMPLE;
}

static void follow_control(const mixer *m, channel_player *player, const channel_control *control) {
    const bool is_new = player->report.id != control->id;
    if (is_new) {
        *player = (channel_player){
            .report = {.id = control->id, .position = (double)control->first_frame}};
    }
    follow_fade(&player->fade, &control->fade);
    follow_fade(&player->ending, &control->ending);
    if (is_new && control->id && !needs_ramp_in(control)) {
        player->gains = player->target = target_gains(m, player, control);
    }
}

// Returns the gains at the end of the next block.
static gft_vec2 ramp_gains(channel_player *player, gft_vec2 target) {
    if (target.x != player->target.x || target.y != player->target.y) {
        player->target = target;
        player->ramp_blocks = RAMP_BLOCKS;
    }
    if (player->ramp_blocks <= 1) {
        return target;
    }
    const float way = 1.0f / (float)player->ramp_blocks--;
    return (gft_vec2){gft_lerp(player->gains.x, target.x, way),
                      gft_lerp(player->gains.y, target.y, way)};
}

static void add_block(stereo_block *sum, const stereo_block *part, gft_vec2 from, gft_vec2 to) {
    for (int i = 0; i < BLOCK_FRAMES; i++) {
        const float way = (float)i / BLOCK_FRAMES;
        sum->left[i] += part->left[i] * gft_lerp(from.x, to.x, way);
        sum->right[i] += part->right[i] * gft_lerp(from.y, to.y, way);
    }
}

static void mix_channel(mixer *m, channel_player *player, const channel_control *control,
                        stereo_block *sum) {
    const track *t = control->track;
    const double step = SDL_min((double)control->pitch * t->rate / m->rate, LARGEST_STEP);
    const gft_vec2 from = player->gains, to = ramp_gains(player, target_gains(m, player, control));
    const bool is_heard = from.x > 0 || from.y > 0 || to.x > 0 || to.y > 0;
    if (!is_heard && (control->paused || is_leaving(player, control))) {
        player->report.finished = is_leaving(player, control);
        return;
    }
    // Music that is not heard is read all the same, since its stream cannot skip.
    if (is_heard || t->stream) {
        stereo_block part;
        resampler_read(&m->resampler, t, control->loop, player->report.position, step, &part);
        add_block(sum, &part, from, to);
    }
    player->gains = to;
    player->fade.running.elapsed += (double)BLOCK_FRAMES / m->rate;
    player->ending.running.elapsed += (double)BLOCK_FRAMES / m->rate;
    player->report.position += step * BLOCK_FRAMES;
    const double ringing = SDL_max(step, 1) * FILTER_TAPS;
    player->report.finished =
        player->report.position - ringing >= (double)track_end(t, control->loop);
}

static void mix_block(mixer *m) {
    stereo_block sum = {0};
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        if (m->controls.channels[i].id && !m->players[i].report.finished) {
            mix_channel(m, &m->players[i], &m->controls.channels[i], &sum);
        }
    }
    limiter_process(&m->limiter, &sum, m->output);
    m->frames_left = BLOCK_FRAMES;
}

void mixer_render(mixer *m, float *out, uint32_t count) {
    SDL_LockMutex(m->lock);
    m->controls = m->shared_controls;
    SDL_UnlockMutex(m->lock);
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        follow_control(m, &m->players[i], &m->controls.channels[i]);
    }
    for (uint32_t done = 0; done < count;) {
        if (m->frames_left == 0) {
            mix_block(m);
        }
        const uint32_t part = SDL_min(count - done, m->frames_left);
        memcpy(out + 2 * done, m->output + 2 * (BLOCK_FRAMES - m->frames_left),
               2 * sizeof *out * part);
        m->frames_left -= part;
        done += part;
    }
    SDL_LockMutex(m->lock);
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        m->shared_reports[i] = m->players[i].report;
    }
    SDL_UnlockMutex(m->lock);
}
