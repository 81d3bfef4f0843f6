// Triangulates by clipping ears: corners whose triangle lies wholly within the polygon.
#include "polygon.h"

// Measured from the first corner, so that a small polygon far from the origin keeps its precision.
gft_vec3 polygon_normal(const polygon_corner *corners, uint32_t count) {
    gft_vec3 sum = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        const gft_vec3 from = gft_vec3_sub(corners[i].position, corners[0].position);
        const gft_vec3 to = gft_vec3_sub(corners[i + 1].position, corners[0].position);
        sum = gft_vec3_add(sum, gft_vec3_cross(from, to));
    }
    return sum;
}

// Drops the axis that the polygon faces most, such that its corners run anticlockwise.
static void flatten(polygon_corner *corners, uint32_t count) {
    const gft_vec3 normal = polygon_normal(corners, count);
    const float facing[3] = {normal.x, normal.y, normal.z};
    size_t axis = gft_abs(facing[1]) > gft_abs(facing[0]) ? 1 : 0;
    axis = gft_abs(facing[2]) > gft_abs(facing[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < count; i++) {
        polygon_corner *corner = &corners[i];
        const float position[3] = {corner->position.x, corner->position.y, corner->position.z};
        corner->u = position[(axis + 1) % 3];
        corner->v = facing[axis] < 0 ? -position[(axis + 2) % 3] : position[(axis + 2) % 3];
        corner->previous = (i + count - 1) % count;
        corner->next = (i + 1) % count;
    }
}

// Positive if the way from `a` through `b` to `c` bends to the left.
static double bend(const polygon_corner *a, const polygon_corner *b, const polygon_corner *c) {
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static bool coincide(const polygon_corner *a, const polygon_corner *b) {
    return a->u == b->u && a->v == b->v;
}

// Corners may coincide: that is how a polygon with a hole is written as one outline.
static bool is_ear(const polygon_corner *corners, uint32_t tip) {
    const polygon_corner *b = &corners[tip];
    const polygon_corner *a = &corners[b->previous];
    const polygon_corner *c = &corners[b->next];
    if (coincide(a, b) || coincide(b, c) || coincide(a, c)) {
        return true; // it has no area, and would hide the true bend at its neighbours
    }
    if (bend(a, b, c) <= 0) {
        return false;
    }
    for (const polygon_corner *other = &corners[c->next]; other != a;
         other = &corners[other->next]) {
        if (bend(a, b, other) >= 0 && bend(b, c, other) >= 0 && bend(c, a, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, c)) {
            return false;
        }
    }
    return true;
}

void polygon_triangulate(polygon_corner *corners, uint32_t count, uint32_t *triangles) {
    if (count == 3) {
        for (uint32_t i = 0; i < count; i++) {
            triangles[i] = corners[i].vertex;
        }
        return;
    }
    flatten(corners, count);
    // What has no ear is flat or crosses itself. No way is right for it, and it becomes a fan.
    bool earless = false;
    uint32_t tip = 1;
    for (uint32_t left = count; left >= 3; left--) {
        for (uint32_t tried = 1; left > 3 && !earless && !is_ear(corners, tip); tried++) {
            tip = corners[tip].next;
            earless = tried == left;
        }
        const polygon_corner ear = corners[tip];
        *triangles++ = corners[ear.previous].vertex;
        *triangles++ = ear.vertex;
        *triangles++ = corners[ear.next].vertex;
        corners[ear.previous].next = ear.next;
        corners[ear.next].previous = ear.previous;
        tip = ear.next;
    }
}
