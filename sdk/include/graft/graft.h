// The whole SDK. Each header can also be included alone.
#ifndef GRAFT_GRAFT_H
#define GRAFT_GRAFT_H

#include <graft/array.h>
#include <graft/bits.h>
#include <graft/events.h>
#include <graft/font.h>
#include <graft/frame.h>
#include <graft/input.h>
#include <graft/jobs.h>
#include <graft/json.h>
#include <graft/map.h>
#include <graft/math.h>
#include <graft/memory.h>
#include <graft/model.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/queue.h>
#include <graft/registry.h>
#include <graft/renderer.h>
#include <graft/scene.h>
#include <graft/sound.h>
#include <graft/spatial.h>
#include <graft/stock.h>
#include <graft/system.h>
#include <graft/table.h>
#include <graft/types.h>
#include <graft/watch.h>
#include <graft/window.h>

#endif
