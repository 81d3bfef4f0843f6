// The whole SDK, but for <graft/dot_font.h>. Each header can also be included alone.
#ifndef GRAFT_GRAFT_H
#define GRAFT_GRAFT_H

#include <graft/actions.h>
#include <graft/array.h>
#include <graft/audio.h>
#include <graft/bits.h>
#include <graft/collision.h>
#include <graft/draw.h>
#include <graft/draw_list.h>
#include <graft/events.h>
#include <graft/font.h>
#include <graft/frame.h>
#include <graft/http.h>
#include <graft/input.h>
#include <graft/inspect.h>
#include <graft/jobs.h>
#include <graft/journal.h>
#include <graft/json.h>
#include <graft/map.h>
#include <graft/math.h>
#include <graft/memory.h>
#include <graft/model.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/profile.h>
#include <graft/queue.h>
#include <graft/random.h>
#include <graft/registry.h>
#include <graft/renderer.h>
#include <graft/scene.h>
#include <graft/sort.h>
#include <graft/sound.h>
#include <graft/spatial.h>
#include <graft/stock.h>
#include <graft/storage.h>
#include <graft/system.h>
#include <graft/table.h>
#include <graft/timer.h>
#include <graft/tuning.h>
#include <graft/types.h>
#include <graft/ui.h>
#include <graft/view.h>
#include <graft/watch.h>
#include <graft/window.h>

#endif
