// Loaders for music, and for the compressed kinds of sound. They run on the main thread, since
// SDL_mixer sets up its decoders as it first needs them.
#include "state.h"

static bool begins_with(gft_bytes bytes, const char *text) {
    return bytes.size >= strlen(text) && memcmp(bytes.data, text, strlen(text)) == 0;
}

// The kind is settled here, or SDL_mixer would try a broken file on its players of other formats.
static Mix_MusicType kind_of(gft_bytes bytes) {
    const bool mpeg_frame =
        bytes.size >= 2 && bytes.data[0] == 0xff && (bytes.data[1] & 0xe6) == 0xe2;
    return begins_with(bytes, "OggS")                ? MUS_OGG
           : begins_with(bytes, "fLaC")              ? MUS_FLAC
           : begins_with(bytes, "RIFF")              ? MUS_WAV
           : begins_with(bytes, "ID3") || mpeg_frame ? MUS_MP3
                                                     : MUS_NONE;
}

static bool measure(gft_load *load, double *seconds) {
    const Mix_MusicType kind = kind_of(load->bytes);
    if (kind == MUS_NONE || load->bytes.size > INT32_MAX) {
        return gft_fail(&load->error, kind == MUS_NONE ? "it is not WAV, Ogg Vorbis, MP3 or FLAC"
                                                       : "it is not smaller than 2 GiB");
    }
    SDL_ClearError();
    Mix_Music *music =
        Mix_LoadMUSType_RW(SDL_RWFromConstMem(load->bytes.data, (int)load->bytes.size), kind, 1);
    if (!music) {
        return gft_fail(&load->error, "it is damaged, cut short or of another codec (%s)",
                        Mix_GetError());
    }
    *seconds = Mix_MusicDuration(music);
    *seconds = *seconds > 0 ? *seconds : 0;
    Mix_FreeMusic(music);
    return true;
}

static bool keep_music(gft_load *load, double seconds) {
    gft_music_data *music = gft_new(load->allocator, gft_music_data, 1);
    uint8_t *file = gft_new(load->allocator, uint8_t, load->bytes.size + 1);
    if (!music || !file) {
        return gft_fail(&load->error, "out of memory");
    }
    if (load->bytes.size) {
        memcpy(file, load->bytes.data, load->bytes.size);
    }
    *music = (gft_music_data){.file = {file, load->bytes.size}, .seconds = seconds};
    load->data = music;
    return true;
}

static bool load_music(gft_load *load) {
    double seconds = 0;
    return measure(load, &seconds) && keep_music(load, seconds);
}

static void pack_music(gft_packing *packing, const void *data) {
    const gft_music_data *music = data;
    gft_resource->pack_bytes(packing, music->file.data, music->file.size, 1);
}

static bool make_silence(gft_load *load) {
    return keep_music(load, 0);
}

static Mix_Chunk *decode(const uint8_t *file, size_t size) {
    return Mix_LoadWAV_RW(SDL_RWFromConstMem(file, (int)size), 1);
}

// At the file's own rate where that gives exactly its length, and otherwise at the mix's.
static Mix_Chunk *decode_whole(gft_bytes bytes, double seconds, uint32_t *rate) {
    uint8_t *copy = gft_new(gft_memory->heap(), uint8_t, bytes.size);
    *rate = copy ? audio_relabel(memcpy(copy, bytes.data, bytes.size), bytes.size) : 0;
    Mix_Chunk *chunk = *rate ? decode(copy, bytes.size) : NULL;
    gft_delete(gft_memory->heap(), copy, bytes.size);
    const uint32_t frames = chunk ? chunk->alen / MIX_FRAME_SIZE : 0;
    if (chunk && SDL_fabs(frames - seconds * *rate) < 1) {
        return chunk;
    }
    Mix_FreeChunk(chunk);
    *rate = MIX_RATE;
    return decode(bytes.data, bytes.size);
}

// The chunk, or one in its place that has all `frames` of an MP3 file.
static Mix_Chunk *recover_end(Mix_Chunk *chunk, gft_load *load, uint32_t frames) {
    const gft_bytes bytes = load->bytes;
    const bool lacks_end = kind_of(bytes) == MUS_MP3 && chunk->alen / MIX_FRAME_SIZE < frames;
    uint8_t *copy = lacks_end ? gft_new(load->scratch, uint8_t, bytes.size + ENCORE_BYTES) : NULL;
    const size_t size =
        copy ? audio_mp3_prolong(memcpy(copy, bytes.data, bytes.size), bytes.size) : 0;
    Mix_Chunk *longer = size ? decode(copy, size) : NULL;
    if (!longer || longer->alen / MIX_FRAME_SIZE < frames) {
        Mix_FreeChunk(longer);
        return chunk;
    }
    Mix_FreeChunk(chunk);
    longer->alen = frames * MIX_FRAME_SIZE;
    return longer;
}

static bool load_sound(gft_load *load) {
    double seconds = 0;
    if (!measure(load, &seconds)) {
        return false;
    }
    if (seconds >= LONGEST_CLIP_SECONDS) {
        return gft_fail(&load->error, "a sound lasts less than %d seconds; load it as music",
                        LONGEST_CLIP_SECONDS);
    }
    uint32_t rate = 0;
    Mix_Chunk *chunk = decode_whole(load->bytes, seconds, &rate);
    const bool whole = chunk && (double)chunk->alen / MIX_FRAME_SIZE > (seconds - 0.25) * rate;
    const audio_span span = kind_of(load->bytes) == MUS_MP3 ? audio_mp3_span(load->bytes, seconds)
                                                            : (audio_span){0, seconds};
    const uint32_t first = (uint32_t)SDL_round(span.begin * rate);
    const uint32_t stated = (uint32_t)SDL_round((span.end - span.begin) * rate);
    chunk = whole ? recover_end(chunk, load, first + stated) : chunk;
    const uint32_t decoded = whole ? chunk->alen / MIX_FRAME_SIZE : 0;
    const uint32_t skipped = SDL_min(first, decoded);
    const uint32_t frames = first ? SDL_min(stated, decoded - skipped) : decoded;
    gft_sound_data *sound = whole ? gft_new(load->allocator, gft_sound_data, 1) : NULL;
    float *samples = sound ? gft_new(load->allocator, float, (size_t)frames * 2 + 1) : NULL;
    if (samples) {
        memcpy(samples, chunk->abuf + (size_t)skipped * MIX_FRAME_SIZE,
               (size_t)frames * MIX_FRAME_SIZE);
        *sound =
            (gft_sound_data){.samples = samples, .frames = frames, .channels = 2, .rate = rate};
        load->data = sound;
    }
    Mix_FreeChunk(chunk);
    return samples ||
           gft_fail(&load->error,
                    whole ? "out of memory" : "it is damaged, cut short or still being written");
}

static bool is_compressed(gft_bytes bytes) {
    return begins_with(bytes, "OggS") || begins_with(bytes, "fLaC") || begins_with(bytes, "ID3");
}

void audio_attach_loaders(void) {
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_music), .pack = pack_music, .unpack = load_music});
    gft_resource->loader(&(gft_loader){.name = "compressed_sound",
                                       .type = gft_type_of(gft_sound),
                                       .extensions = ".ogg .mp3 .flac",
                                       .recognize = is_compressed,
                                       .load = load_sound});
    gft_resource->loader(&(gft_loader){.name = "music",
                                       .type = gft_type_of(gft_music),
                                       .extensions = ".wav .ogg .mp3 .flac",
                                       .load = load_music,
                                       .placeholder = make_silence});
}
