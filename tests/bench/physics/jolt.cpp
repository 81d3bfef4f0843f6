// Jolt's side of the physics rows: its default iterations and one collision step. It sorts its
// contacts for determinism only where the stage needs that, since it is faster without.
#include "engine.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <atomic>
#include <memory>
#include <vector>

namespace {

enum : JPH::ObjectLayer { STILL, MOVING, LAYERS };
constexpr uint32_t CONTACTS_PER_BODY = 8;
constexpr size_t SCRATCH_BYTES = size_t{256} << 20, WALKER_SCRATCH_BYTES = size_t{1} << 20;
constexpr size_t RECORD_BYTES = size_t{64} << 20;
constexpr size_t WALKER_BATCH = 16;

void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "graft-bench: Jolt could not %s\n", what);
        abort();
    }
}

// Plain memory that is used again, which is quicker than the string stream of Jolt's own recorder.
class recorder final : public JPH::StateRecorder {
  public:
    void rewind() {
        bytes.resize(RECORD_BYTES);
        used = 0;
    }
    void WriteBytes(const void *data, size_t size) override {
        memcpy(next(size), data, size);
    }
    void ReadBytes(void *data, size_t size) override {
        memcpy(data, next(size), size);
    }
    bool IsEOF() const override {
        return false;
    }
    bool IsFailed() const override {
        return false;
    }

  private:
    uint8_t *next(size_t size) {
        used += size;
        require(used <= RECORD_BYTES, "fit its state in the recorder");
        return bytes.data() + used - size;
    }
    std::vector<uint8_t> bytes;
    size_t used = 0;
};

struct walker {
    JPH::Ref<JPH::CharacterVirtual> character;
    gft_vec3 move;
};

struct simulation {
    JPH::ObjectLayerPairFilterTable pairs{LAYERS};
    JPH::BroadPhaseLayerInterfaceTable trees{LAYERS, LAYERS};
    std::unique_ptr<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    JPH::TempAllocatorImpl scratch{SCRATCH_BYTES};
    std::vector<std::unique_ptr<JPH::TempAllocatorImpl>> walker_scratch; // one for each thread
    JPH::JobSystemThreadPool jobs{JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers,
                                  STAGE_THREADS - 1};
    JPH::PhysicsSystem system;
    std::vector<JPH::BodyID> bodies;
    std::vector<walker> walkers;
    recorder record;
};

std::unique_ptr<simulation> world;

JPH::Vec3 to_jolt(gft_vec3 v) {
    return {v.x, v.y, v.z};
}

gft_vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

JPH::ShapeRefC created(const JPH::ShapeSettings &settings) {
    const JPH::ShapeSettings::ShapeResult result = settings.Create();
    require(result.IsValid(), "make a shape");
    return result.Get();
}

JPH::ShapeRefC mesh_of(const stage_mesh &mesh) {
    JPH::TriangleList triangles;
    for (const uint32_t *at = mesh.indices; at < mesh.indices + mesh.index_count; at += 3) {
        triangles.emplace_back(to_jolt(mesh.vertices[at[0]]), to_jolt(mesh.vertices[at[1]]),
                               to_jolt(mesh.vertices[at[2]]));
    }
    return created(JPH::MeshShapeSettings(triangles));
}

JPH::ShapeRefC hull_of(const stage_mesh &mesh) {
    JPH::Array<JPH::Vec3> points;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        points.push_back(to_jolt(mesh.vertices[i]));
    }
    return created(JPH::ConvexHullShapeSettings(points));
}

JPH::ShapeRefC capsule_of(float height) {
    return new JPH::CapsuleShape(height / 2 - STAGE_CAPSULE_RADIUS, STAGE_CAPSULE_RADIUS);
}

void add_ground(const stage &scene) {
    const JPH::ShapeRefC shape = scene.ground.index_count
                                     ? mesh_of(scene.ground)
                                     : JPH::ShapeRefC(new JPH::BoxShape(to_jolt(scene.floor) / 2));
    JPH::BodyCreationSettings settings(shape, {0, -scene.floor.y / 2, 0}, JPH::Quat::sIdentity(),
                                       JPH::EMotionType::Static, STILL);
    settings.mFriction = STAGE_FRICTION;
    world->system.GetBodyInterface().CreateAndAddBody(settings, JPH::EActivation::DontActivate);
}

void add_bodies(const stage &scene) {
    JPH::ShapeRefC shapes[STAGE_SHAPES];
    shapes[STAGE_BOX] = new JPH::BoxShape(JPH::Vec3::sReplicate(0.5f));
    shapes[STAGE_BALL] = new JPH::SphereShape(STAGE_BALL_RADIUS);
    shapes[STAGE_CAPSULE] = capsule_of(STAGE_CAPSULE_HEIGHT);
    shapes[STAGE_ROCK] = scene.rock.index_count ? hull_of(scene.rock) : nullptr;
    JPH::BodyInterface &bodies = world->system.GetBodyInterface();
    for (const stage_body *body = scene.bodies; body < scene.bodies + scene.count; body++) {
        const gft_quat turn = body->rotation;
        JPH::BodyCreationSettings settings(shapes[body->shape], to_jolt(body->position),
                                           JPH::Quat(turn.x, turn.y, turn.z, turn.w),
                                           JPH::EMotionType::Dynamic, MOVING);
        settings.mFriction = STAGE_FRICTION;
        settings.mLinearDamping = settings.mAngularDamping = 0;
        settings.mAllowSleeping = body->can_sleep;
        world->bodies.push_back(bodies.CreateBody(settings)->GetID());
    }
    std::vector<JPH::BodyID> batch = world->bodies; // which Jolt reorders
    const int count = static_cast<int>(batch.size());
    bodies.AddBodiesFinalize(batch.data(), count, bodies.AddBodiesPrepare(batch.data(), count),
                             JPH::EActivation::Activate);
}

void add_walkers(const stage &scene) {
    JPH::CharacterVirtualSettings settings;
    settings.mShape = capsule_of(STAGE_WALKER_HEIGHT);
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(STAGE_WALKER_SLOPE);
    // Only the capsule's lower end can be stood on.
    settings.mSupportingVolume =
        JPH::Plane(JPH::Vec3::sAxisY(), STAGE_WALKER_HEIGHT / 2 - STAGE_CAPSULE_RADIUS);
    for (const stage_walker *at = scene.walkers; at < scene.walkers + scene.count; at++) {
        settings.mID = JPH::CharacterID::sNextCharacterID();
        world->walkers.push_back({new JPH::CharacterVirtual(&settings, to_jolt(at->position),
                                                            JPH::Quat::sIdentity(), &world->system),
                                  at->move});
    }
    for (int i = 0; i < STAGE_THREADS; i++) {
        world->walker_scratch.push_back(
            std::make_unique<JPH::TempAllocatorImpl>(WALKER_SCRATCH_BYTES));
    }
}

void open_world(const stage *scene) {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes(); // which also checks that this file was compiled as the library was
    world = std::make_unique<simulation>();
    world->pairs.EnableCollision(MOVING, STILL);
    world->pairs.EnableCollision(MOVING, MOVING);
    world->trees.MapObjectToBroadPhaseLayer(STILL, JPH::BroadPhaseLayer(STILL));
    world->trees.MapObjectToBroadPhaseLayer(MOVING, JPH::BroadPhaseLayer(MOVING));
    world->tree_filter = std::make_unique<JPH::ObjectVsBroadPhaseLayerFilterTable>(
        world->trees, LAYERS, world->pairs, LAYERS);
    const uint32_t contacts = CONTACTS_PER_BODY * scene->count;
    world->system.Init(scene->count + 1, 0, contacts, contacts, world->trees, *world->tree_filter,
                       world->pairs);
    world->system.SetGravity({0, -STAGE_GRAVITY, 0});
    JPH::PhysicsSettings settings;
    settings.mDeterministicSimulation = scene->repeatable;
    world->system.SetPhysicsSettings(settings);
    add_ground(*scene);
    (scene->walkers ? add_walkers : add_bodies)(*scene);
    world->system.OptimizeBroadPhase();
}

// The velocity is made as the comment on ExtendedUpdate advises.
void walk(walker &who, JPH::TempAllocator &scratch) {
    JPH::CharacterVirtual &character = *who.character;
    const JPH::Vec3 gravity = world->system.GetGravity();
    const bool grounded = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
    const JPH::Vec3 kept = grounded ? character.GetGroundVelocity()
                                    : JPH::Vec3(0, character.GetLinearVelocity().GetY(), 0);
    who.move = stage_steer(who.move);
    character.SetLinearVelocity(kept + to_jolt(who.move) + gravity * STAGE_STEP_SECONDS);
    JPH::CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mStickToFloorStepDown = {0, -STAGE_WALKER_STEP, 0};
    settings.mWalkStairsStepUp = {0, STAGE_WALKER_STEP, 0};
    character.ExtendedUpdate(STAGE_STEP_SECONDS, gravity, settings,
                             world->system.GetDefaultBroadPhaseLayerFilter(MOVING),
                             world->system.GetDefaultLayerFilter(MOVING), {}, {}, scratch);
}

void step_walkers() {
    std::atomic<size_t> taken{0};
    const size_t count = world->walkers.size();
    JPH::JobSystem::Barrier *barrier = world->jobs.CreateBarrier();
    for (const std::unique_ptr<JPH::TempAllocatorImpl> &scratch : world->walker_scratch) {
        barrier->AddJob(world->jobs.CreateJob("walk", JPH::Color::sGreen, [&] {
            for (size_t first; (first = taken.fetch_add(WALKER_BATCH)) < count;) {
                for (size_t i = first; i < std::min(first + WALKER_BATCH, count); i++) {
                    walk(world->walkers[i], *scratch);
                }
            }
        }));
    }
    world->jobs.WaitForJobs(barrier);
    world->jobs.DestroyBarrier(barrier);
}

// Walkers on ground that never moves need no update of the system.
void step() {
    if (!world->walkers.empty()) {
        step_walkers();
        return;
    }
    require(world->system.Update(STAGE_STEP_SECONDS, 1, &world->scratch, &world->jobs) ==
                JPH::EPhysicsUpdateError::None,
            "keep all its contacts");
}

engine_sample sample(uint32_t number) {
    if (!world->walkers.empty()) {
        const JPH::CharacterVirtual &character = *world->walkers[number].character;
        return {from_jolt(character.GetPosition()), from_jolt(character.GetLinearVelocity()), false,
                character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround};
    }
    const JPH::BodyInterface &bodies = world->system.GetBodyInterfaceNoLock();
    const JPH::BodyID body = world->bodies[number];
    return {from_jolt(bodies.GetPosition(body)), from_jolt(bodies.GetLinearVelocity(body)),
            bodies.IsActive(body), false};
}

void close_world() {
    world.reset();
    JPH::UnregisterTypes();
    delete JPH::Factory::sInstance;
    JPH::Factory::sInstance = nullptr;
}

void capture() {
    world->record.rewind();
    world->system.SaveState(world->record);
}

void restore() {
    world->record.rewind();
    require(world->system.RestoreState(world->record), "restore its state");
}

} // namespace

const engine engine_jolt = {open_world, step, sample, close_world, capture, restore};
