// Delivers runs of events. A type's listeners are looked up once in a delivery, and one guard
// serves a whole series of calls, so a change of type costs little more than a call.
#include "services/event_delivery.h"

#include "modules/guard.h"
#include "profile/profile.h"
#include "services/event_tally.h"
#include "services/listeners.h"

#include <graft/array.h>

// Where the events of one type go in this delivery.
typedef struct route {
    const listener_call *first; // of `calls`, if they are all that its events need
    uint64_t reciprocal;        // of the type's size, times 2^32 and rounded up
    uint32_t delivered;
    uint32_t kept;        // of its latest events, while they are gathered
    const gft_type *type; // NULL until this delivery has met it
    listener_calls calls;
    bool is_known; // `first` and `calls` are up to date
    const void *latest[GFT_EVENTS_KEPT];
} route;

static GFT_ARRAY(route) routes; // by the type's index
static GFT_ARRAY(uint32_t) met; // the routes of this delivery, in the order of their first events
static const gft_event_run *next_run;
static const event_queue *in_delivery;

// Exact, since a run's size is a multiple of its type's.
static uint32_t count_of(const gft_event_run *run, const route *r) {
    return (uint32_t)(event_run_size(run) * r->reciprocal >> 32);
}

// NULL if memory ran out. The profile needs a guard, and so a span, for each call.
static route *route_of(const gft_type *type) {
    if (type->index >= routes.count && !gft_array_resize(&routes, (size_t)type->index + 1)) {
        return NULL;
    }
    route *r = &routes.items[type->index];
    if (!r->type && !gft_array_push(&met, type->index)) {
        return NULL;
    }
    if (!r->is_known) {
        r->type = type;
        r->reciprocal = UINT32_MAX / type->size + (uint64_t)1;
        r->is_known = true;
        r->first = !profile_on && listeners_list_calls(type, &r->calls) ? r->calls.items : NULL;
    }
    return r;
}

GFT_INLINE void make_call(guard_frame *frame, const listener_call *call, const char *events,
                          uint32_t count) {
    if (GFT_LIKELY(guard_hand_over(frame, &call->guarded))) {
        call->receive(events, count);
    }
}

// Goes on until a run needs more than plain calls. No listener can move the routes.
static void call_listeners(guard_frame *frame) {
    for (const gft_event_run *run = next_run; run->type->index < routes.count;) {
        route *r = &routes.items[run->type->index];
        const listener_call *call = r->first;
        if (!call) {
            return;
        }
        const char *events = event_run_events(run);
        const uint32_t count = count_of(run, r);
        r->delivered += count;
        next_run = --run;
        make_call(frame, call, events, count);
        while (!GFT_LIKELY(call->is_last)) {
            make_call(frame, ++call, events, count);
        }
    }
}

// After a fault, the other listeners of that run still get it.
static void deliver_directly(void) {
    const listener_call *faulted = (const listener_call *)guard_run_series(call_listeners);
    if (faulted) {
        const gft_event_run *run = next_run + 1;
        const route *r = &routes.items[run->type->index];
        for (const listener_call *call = faulted + 1; call < r->calls.items + r->calls.count;
             call++) {
            listeners_receive_one(call->registration, run->type, event_run_events(run),
                                  count_of(run, r));
        }
    }
}

static void deliver_next_run(route *r) {
    const gft_event_run *run = next_run--;
    const uint32_t count = event_run_size(run) / run->type->size;
    if (r) {
        r->delivered += count;
    }
    listeners_receive(run->type, event_run_events(run), count);
}

// Goes backwards, and only as far as it must.
static void gather_latest(const event_queue *queue) {
    uint32_t lacking = met.count;
    for (const gft_event_run *run = next_run + 1; lacking && run <= queue->first_run; run++) {
        route *r = run->type->index < routes.count ? &routes.items[run->type->index] : NULL;
        if (!r || r->kept == GFT_EVENTS_KEPT || r->kept == r->delivered) {
            continue;
        }
        for (size_t i = count_of(run, r); i-- > 0 && r->kept < GFT_EVENTS_KEPT;) {
            r->latest[r->kept++] = event_run_events(run) + i * run->type->size;
        }
        lacking -= r->kept == GFT_EVENTS_KEPT || r->kept == r->delivered;
    }
}

void event_delivery_run(event_queue *queue) {
    event_queue_seal(queue);
    in_delivery = queue;
    const gft_event_run *const end = queue->first_run - event_queue_run_count(queue);
    for (next_run = queue->first_run; next_run != end;) {
        if (next_run->type == &event_queue_no_type) {
            next_run--;
            continue;
        }
        route *r = route_of(next_run->type);
        if (r && r->first) {
            deliver_directly();
        } else {
            deliver_next_run(r);
        }
    }
    gather_latest(queue);
    for (uint32_t i = 0; i < met.count; i++) {
        route *r = &routes.items[met.items[i]];
        event_tally_add(r->type, r->delivered, r->latest, r->kept);
        *r = (route){.calls = r->calls};
    }
    met.count = 0;
    in_delivery = NULL;
}

uint32_t event_delivery_progress(const event_queue *queue) {
    return queue == in_delivery ? (uint32_t)(queue->first_run - next_run) : 0;
}

void event_delivery_follow_listeners(void) {
    for (uint32_t i = 0; i < met.count; i++) {
        route *r = &routes.items[met.items[i]];
        r->is_known = false;
        r->first = NULL;
    }
}

void event_delivery_close(void) {
    for (uint32_t i = 0; i < routes.count; i++) {
        gft_array_free(&routes.items[i].calls);
    }
    gft_array_free(&routes);
    gft_array_free(&met);
}
