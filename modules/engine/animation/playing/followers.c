// Moves the entities that follow a pose: attachments, and the animated nodes of levels. Each
// character is posed once for all of its followers. The new transforms are written only when all
// are known, since a pose's IK may depend on an entity that follows another.
#include "playing.h"

#include <graft/sort.h>

enum { CHARACTERS_PER_JOB = 16 };

typedef struct follower {
    gft_entity entity;
    gft_entity leader;
    gft_name node;
    const gft_attachment *attachment; // NULL for an animated node
    bool is_found;
    gft_transform transform;
} follower;

typedef struct follower_list {
    GFT_ARRAY(follower) all;
    const gft_sort_item *order; // by leader
    GFT_ARRAY(uint32_t) starts; // of each leader's in that order, and then the end
} follower_list;

static bool list_attachments(follower_list *list, bool only_new) {
    const gft_term terms[] = {GFT_TERM(READ, gft_attachment), GFT_TERM(WITH, gft_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_attachment *attachments = gft_column(&block, gft_attachment, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_entity entity = block.entities[row];
            const follower added = {entity, gft_scene->parent(entity), attachments[row].joint,
                                    .attachment = &attachments[row]};
            if (!(only_new && attachments[row].placed) && !gft_array_push(&list->all, added)) {
                return false;
            }
        }
    }
    return true;
}

// While an animator does nothing, its nodes' entities are free for the game to move.
static bool is_active(const gft_animator *animator) {
    return animator->playing.count || animator->joints.count || animator->look_at.count ||
           animator->ik.count;
}

static bool list_nodes(follower_list *list) {
    const gft_term terms[] = {GFT_TERM(READ, gft_animated_node), GFT_TERM(WITH, gft_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_animated_node *nodes = gft_column(&block, gft_animated_node, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            follower added = {block.entities[row], block.entities[row], .node = nodes[row].node};
            const gft_animator *animator = NULL;
            while (!gft_is_null(added.leader) &&
                   !(animator = gft_read(added.leader, gft_animator))) {
                added.leader = gft_scene->parent(added.leader);
            }
            if (animator && is_active(animator) && !gft_array_push(&list->all, added)) {
                return false;
            }
        }
    }
    return true;
}

static bool group_by_leader(follower_list *list) {
    const uint32_t count = list->all.count;
    gft_sort_item *items = gft_new(gft_memory->frame(), gft_sort_item, 2 * (size_t)count);
    if (!items || !gft_array_reserve(&list->starts, (size_t)count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        items[i] = (gft_sort_item){gft_handle_key(list->all.items[i].leader), i};
    }
    list->order = gft_sort(items, items + count, count);
    for (uint32_t i = 0; i <= count; i++) {
        if (i == 0 || i == count || list->order[i].key != list->order[i - 1].key) {
            list->starts.items[list->starts.count++] = i;
        }
    }
    return true;
}

static gft_transform local_of(const character *who, const evaluated_pose *made, uint32_t node) {
    const uint32_t parent = who->bones->parents[node];
    gft_affine to_parent;
    if (!made->is_constrained || parent == GFT_NO_INDEX ||
        !gft_affine_invert(&to_parent, &made->pose->nodes[parent])) {
        return pose_get(made->locals, node);
    }
    const gft_affine local = gft_affine_mul(&to_parent, &made->pose->nodes[node]);
    return gft_transform_of(&local);
}

static void follow(const character *who, const evaluated_pose *made, follower *one) {
    const uint32_t node = character_find_node(who, one->node);
    one->is_found = node != GFT_NO_INDEX;
    if (one->is_found && one->attachment) {
        const gft_affine joint = without_rest_scale(who, node, &made->pose->nodes[node]);
        const gft_affine offset = gft_transform_matrix(&one->attachment->offset);
        const gft_affine place = gft_affine_mul(&joint, &offset);
        one->transform = gft_transform_of(&place);
    } else if (one->is_found) {
        one->transform = local_of(who, made, node);
    }
}

// A parent with no animator stands at rest.
static void follow_leaders(gft_range range, void *context) {
    const follower_list *list = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        const uint32_t begin = list->starts.items[i], end = list->starts.items[i + 1];
        const follower *first = &list->all.items[list->order[begin].value];
        const gft_animator *animator = gft_read(first->leader, gft_animator);
        character who;
        const evaluated_pose made =
            character_open(&who, first->leader, animator ? animator : &gft_defaults(gft_animator))
                ? pose_evaluate(&who, false)
                : (evaluated_pose){0};
        if (!made.pose && !gft_read(first->leader, gft_drawable) && first->attachment) {
            animation_report(gft_hash_add('a', gft_name_key(first->node)),
                             "%s is attached to \"%s\", so it needs a parent that has a drawable",
                             gft_entity_title(first->entity).text, gft_name_text(first->node));
        }
        for (uint32_t at = begin; made.pose && at < end; at++) {
            follow(&who, &made, &list->all.items[list->order[at].value]);
        }
    }
}

static void write_transform(const follower *one) {
    const gft_transform *now = gft_read(one->entity, gft_transform);
    if (!gft_types->equal(gft_type_of(gft_transform), now, &one->transform)) {
        *gft_get(one->entity, gft_transform) = one->transform;
    }
    if (one->attachment && !one->attachment->placed) {
        gft_get(one->entity, gft_attachment)->placed = true;
        gft_scene->snap(one->entity);
    }
}

void followers_place(bool only_new) {
    follower_list list = {.all.allocator = gft_memory->frame(),
                          .starts.allocator = gft_memory->frame()};
    if (!list_attachments(&list, only_new) || (!only_new && !list_nodes(&list)) ||
        (list.all.count && !group_by_leader(&list))) {
        animation_report(2, "attached entities stay where they are: out of memory");
        return;
    }
    if (list.all.count) {
        gft_jobs->parallel_for(list.starts.count - 1, CHARACTERS_PER_JOB, follow_leaders, &list);
    }
    for (uint32_t i = 0; i < list.all.count; i++) {
        if (list.all.items[i].is_found) {
            write_transform(&list.all.items[i]);
        }
    }
}
