// The boxes and rays of the spatial rows, and Embree's side of both.
#include "boxes.h"

#include <graft/hash.h>

static float random_in(uint64_t *seed, float low, float high) {
    return gft_lerp(low, high, (float)(gft_hash_mix(++*seed) >> 40) / (1 << 24));
}

static gft_vec3 random_point(uint64_t *seed, float low, float high) {
    const float x = random_in(seed, low, high);
    const float y = random_in(seed, low, high);
    return gft_vec3_make(x, y, random_in(seed, low, high));
}

const gft_space_item *boxes_all(void) {
    static gft_space_item items[BOXES];
    uint64_t seed = 0;
    for (uint32_t i = items[0].layers ? BOXES : 0; i < BOXES; i++) {
        const gft_vec3 corner = random_point(&seed, -100, 100);
        items[i] =
            (gft_space_item){{corner, gft_vec3_add(corner, random_point(&seed, 0.2f, 2))}, 1, i};
    }
    return items;
}

gft_ray boxes_ray(uint32_t i) {
    uint64_t seed = (uint64_t)(i + 1) << 32;
    const gft_vec3 origin = random_point(&seed, -100, 100);
    return (gft_ray){origin, random_point(&seed, -1, 1), INFINITY};
}

// By distance, since a ray that starts inside two boxes may name either.
static uint64_t add_hit(uint64_t digest, float distance) {
    return gft_hash_add(digest, gft_hash_bytes(&distance, sizeof distance));
}

uint64_t boxes_cast(gft_space space, uint32_t count) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gft_ray ray = boxes_ray(i);
        const gft_space_hit hit = gft_spatial->ray(space, &ray, GFT_ALL_LAYERS);
        digest = add_hit(digest, hit.found ? hit.distance : INFINITY);
    }
    return digest;
}

#ifdef BENCH_EMBREE
#include <embree3/rtcore.h>

// The ray's inverse direction is worked out once, and travels with the context.
typedef struct casting {
    struct RTCIntersectContext context;
    gft_vec3 inverse;
} casting;

static RTCDevice device;
static RTCScene scene;

static void give_bounds(const struct RTCBoundsFunctionArguments *arguments) {
    const gft_box box = ((const gft_space_item *)arguments->geometryUserPtr)[arguments->primID].box;
    *arguments->bounds_o =
        (struct RTCBounds){box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, 0};
}

static void intersect(const struct RTCIntersectFunctionNArguments *arguments) {
    const gft_box box = ((const gft_space_item *)arguments->geometryUserPtr)[arguments->primID].box;
    struct RTCRayHit *cast = (struct RTCRayHit *)arguments->rayhit;
    const gft_vec3 inverse = ((const casting *)arguments->context)->inverse;
    const gft_vec3 origin = {cast->ray.org_x, cast->ray.org_y, cast->ray.org_z};
    const gft_vec3 a = gft_vec3_mul(gft_vec3_sub(box.min, origin), inverse);
    const gft_vec3 b = gft_vec3_mul(gft_vec3_sub(box.max, origin), inverse);
    const gft_vec3 near = gft_vec3_min(a, b);
    const gft_vec3 far = gft_vec3_max(a, b);
    const float enter = gft_max(gft_max(near.x, near.y), gft_max(near.z, 0));
    if (enter <= gft_min(gft_min(far.x, far.y), gft_min(far.z, cast->ray.tfar))) {
        cast->ray.tfar = enter;
        cast->hit.geomID = arguments->geomID;
        cast->hit.primID = arguments->primID;
    }
}

void embree_open(void) {
    device = rtcNewDevice("threads=1");
}

void embree_build(bool quickly) {
    const enum RTCBuildQuality quality = quickly ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM;
    scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, quality);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetGeometryUserPrimitiveCount(geometry, BOXES);
    rtcSetGeometryUserData(geometry, (void *)boxes_all());
    rtcSetGeometryBoundsFunction(geometry, give_bounds, NULL);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
}

void embree_discard(void) {
    if (scene) {
        rtcReleaseScene(scene);
    }
    scene = NULL;
}

uint64_t embree_cast(uint32_t count) {
    uint64_t digest = 0;
    casting c;
    rtcInitIntersectContext(&c.context);
    for (uint32_t i = 0; i < count; i++) {
        const gft_ray ray = boxes_ray(i);
        const gft_vec3 d = ray.direction;
        c.inverse = gft_vec3_make(1 / d.x, 1 / d.y, 1 / d.z);
        struct RTCRayHit cast = {.ray = {ray.origin.x, ray.origin.y, ray.origin.z, 0, d.x, d.y, d.z,
                                         0, INFINITY, UINT32_MAX, 0, 0},
                                 .hit.geomID = RTC_INVALID_GEOMETRY_ID};
        rtcIntersect1(scene, &c.context, &cast);
        digest = add_hit(digest, cast.ray.tfar);
    }
    return digest;
}

void embree_close(void) {
    embree_discard();
    rtcReleaseDevice(device);
}
#endif
