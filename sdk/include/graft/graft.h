// The whole SDK, by layer, but for <graft/dot_font.h>. Each header can also be included alone.
#ifndef GRAFT_GRAFT_H
#define GRAFT_GRAFT_H

// Declaring a module, its types and its interfaces.
#include <graft/declare.h>
#include <graft/interface.h>
#include <graft/module.h>

// Containers, maths and encodings: inline code that needs no module.
#include <graft/allocator.h>
#include <graft/array.h>
#include <graft/base64.h>
#include <graft/bits.h>
#include <graft/endian.h>
#include <graft/hash.h>
#include <graft/map.h>
#include <graft/math.h>
#include <graft/path.h>
#include <graft/percent.h>
#include <graft/queue.h>
#include <graft/random.h>
#include <graft/sort.h>
#include <graft/table.h>
#include <graft/timer.h>

// The runtime's services, which every set has.
#include <graft/capture.h>
#include <graft/events.h>
#include <graft/frame.h>
#include <graft/host.h>
#include <graft/jobs.h>
#include <graft/journal.h>
#include <graft/json.h>
#include <graft/json_edit.h>
#include <graft/log.h>
#include <graft/name.h>
#include <graft/parking.h>
#include <graft/platform.h>
#include <graft/profile.h>
#include <graft/registry.h>
#include <graft/sets.h>
#include <graft/timeline.h>
#include <graft/types.h>
#include <graft/watch.h>

// Core modules: memory, files and the world.
#include <graft/ecs.h>
#include <graft/memory.h>
#include <graft/resource.h>
#include <graft/scene.h>
#include <graft/scene_files.h>
#include <graft/spatial.h>
#include <graft/stock.h>
#include <graft/system.h>

// Formats: what files are loaded as.
#include <graft/decompress.h>
#include <graft/font.h>
#include <graft/image.h>
#include <graft/material.h>
#include <graft/model.h>
#include <graft/rig.h>
#include <graft/shaping.h>
#include <graft/sound.h>
#include <graft/sprite_sheet.h>
#include <graft/tilemap_data.h>

// Engine modules: what a game calls.
#include <graft/actions.h>
#include <graft/animation.h>
#include <graft/audio.h>
#include <graft/body.h>
#include <graft/canvas.h>
#include <graft/character.h>
#include <graft/collision.h>
#include <graft/draw.h>
#include <graft/draw_list.h>
#include <graft/input.h>
#include <graft/navigation.h>
#include <graft/physics.h>
#include <graft/renderer.h>
#include <graft/shapes.h>
#include <graft/sprite.h>
#include <graft/storage.h>
#include <graft/tilemap.h>
#include <graft/tuning.h>
#include <graft/ui.h>
#include <graft/view.h>
#include <graft/window.h>

// Tools: inspecting a running game.
#include <graft/http.h>
#include <graft/inspect.h>
#include <graft/notes.h>
#include <graft/overlay.h>

#endif
