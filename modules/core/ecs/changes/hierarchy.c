// The calls into the module that keeps the hierarchy.
#include "changes.h"

enum { APPLY, DESTROY_BELOW, UNLINK, CAN_DERIVE }; // the places of the hooks in their registration

typedef struct hook_call {
    uint32_t hook;
    gft_entity entity;
    const gft_hierarchy_change *changes;
    uint32_t count;
} hook_call;

void ecs_hierarchy_add(const gft_hierarchy_hooks *desc) {
    gft_hierarchy_hooks hooks;
    gft_desc_copy(gft_hierarchy_hooks, &hooks, desc);
    GFT_ASSERT(hooks.apply && hooks.destroy_below && hooks.unlink &&
               (!hooks.derived || hooks.can_derive));
    if (!ecs_may_define("gft_ecs->hierarchy")) {
        return;
    }
    const gft_module keeper = gft_registry->owner(world->hierarchy);
    if (!gft_is_null(keeper) && !gft_same(keeper, gft_host->caller())) {
        gft_log_error("%s cannot keep the hierarchy, since %s does", ecs_caller(),
                      gft_host->module_name(keeper));
        return;
    }
    world->hierarchy = gft_registry->add(
        &(gft_registration_desc){.provider = gft_self,
                                 .kind = gft_type_of(ecs_hierarchy),
                                 .name = "hierarchy",
                                 .functions = {[APPLY] = (gft_function)hooks.apply,
                                               [DESTROY_BELOW] = (gft_function)hooks.destroy_below,
                                               [UNLINK] = (gft_function)hooks.unlink,
                                               [CAN_DERIVE] = (gft_function)hooks.can_derive}});
    world->derived.text = hooks.derived ? hooks.derived->name : NULL;
    world->member.text = hooks.member ? hooks.member->name : NULL;
    world->member_bytes = hooks.member_bytes;
}

static void ask_can_derive(const gft_function *functions, void *answer) {
    *(bool *)answer = ((bool (*)(void))functions[CAN_DERIVE])();
}

bool ecs_hierarchy_can_derive(void) {
    bool can = false;
    return world->derived.text && gft_registry->invoke(world->hierarchy, ask_can_derive, &can) &&
           can;
}

bool ecs_link_entity(gft_entity entity) {
    return gft_bits_add(&world->linked, entity.index);
}

static void call_hook(const gft_function *functions, void *context) {
    const hook_call *call = context;
    if (call->hook == APPLY) {
        ((void (*)(const gft_hierarchy_change *, uint32_t))functions[APPLY])(call->changes,
                                                                             call->count);
    } else {
        ((void (*)(gft_entity))functions[call->hook])(call->entity);
    }
}

static void invoke(hook_call call) {
    const uint32_t deferrals = world->deferrals;
    ecs_defer_begin();
    gft_registry->invoke(world->hierarchy, call_hook, &call);
    world->deferrals = deferrals + 1; // in case it faulted after a `defer`
    ecs_defer_end();
}

void ecs_hierarchy_apply(const gft_hierarchy_change *changes, uint32_t count) {
    invoke((hook_call){.hook = APPLY, .changes = changes, .count = count});
}

void ecs_hierarchy_destroy_below(gft_entity entity) {
    invoke((hook_call){.hook = DESTROY_BELOW, .entity = entity});
}

void ecs_hierarchy_unlink(gft_entity entity) {
    invoke((hook_call){.hook = UNLINK, .entity = entity});
    gft_bits_remove(&world->linked, entity.index);
}
