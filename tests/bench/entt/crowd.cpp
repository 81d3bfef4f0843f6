// EnTT's side of the crowd rows, through cached storages. Its default ids have room for 1,048,575
// entities, so a larger crowd takes the 64-bit ones.
#include "crowd.h"

#include <entt/entity/registry.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace {

enum class wide_id : uint64_t {};

template <class Id> struct herd {
    entt::basic_registry<Id> registry;
    entt::storage_for_t<Position, Id> &positions = registry.template storage<Position>();
    entt::storage_for_t<Velocity, Id> &velocities = registry.template storage<Velocity>();
    std::vector<Id> ids = std::vector<Id>(bench_items(), static_cast<Id>(entt::null));
};

std::unique_ptr<herd<entt::entity>> narrow;
std::unique_ptr<herd<wide_id>> wide;
uint64_t tally;

template <class Work> [[gnu::flatten]] void with_herd(Work work) {
    narrow ? work(*narrow) : work(*wide);
}

void open_empty() {
    if (bench_items() < entt::entt_traits<entt::entity>::entity_mask) {
        narrow = std::make_unique<herd<entt::entity>>();
    } else {
        wide = std::make_unique<herd<wide_id>>();
    }
}

void create() {
    with_herd([](auto &all) {
        for (uint32_t i = 0, count = bench_items(); i < count; i++) {
            const auto id = all.ids[i] = all.registry.create();
            all.positions.emplace(id, crowd.positions[i]);
            all.velocities.emplace(id, crowd.velocities[i]);
        }
    });
}

void bulk() {
    with_herd([](auto &all) {
        all.registry.create(all.ids.begin(), all.ids.end());
        all.positions.insert(all.ids.begin(), all.ids.end(), crowd.positions);
        all.velocities.insert(all.ids.begin(), all.ids.end(), crowd.velocities);
    });
}

void clear() {
    with_herd([](auto &all) {
        for (uint32_t i = bench_items(); i-- > 0;) {
            if (all.registry.valid(all.ids[i])) {
                all.registry.destroy(all.ids[i]);
            }
        }
    });
}

void refill() {
    clear();
    create();
}

void open_full() {
    open_empty();
    create();
}

void destroy() {
    with_herd([](auto &all) {
        for (uint32_t i = 1, count = bench_items(); i < count; i++) {
            all.registry.destroy(all.ids[crowd.shuffled[i]]);
        }
    });
}

void toggle() {
    with_herd([](auto &all) {
        auto &burning = all.registry.template storage<Burning>();
        const uint32_t count = bench_items();
        burning.remove(all.ids[0]);
        for (uint32_t i = 0; i < count; i++) {
            burning.emplace(all.ids[i], 7);
        }
        for (uint32_t i = 1; i < count; i++) {
            burning.erase(all.ids[i]);
        }
    });
}

void get() {
    with_herd([](auto &all) {
        uint64_t sum = 0;
        for (uint32_t i = 0, count = bench_items(); i < count; i++) {
            sum += static_cast<uint32_t>(all.positions.get(all.ids[crowd.shuffled[i]]).value.x);
        }
        tally += sum;
    });
}

uint64_t finish() {
    uint64_t digest = std::exchange(tally, 0);
    with_herd([&](auto &all) {
        for (const auto id : all.ids) {
            if (all.registry.valid(id)) {
                digest = crowd_digest(digest, &all.positions.get(id), &all.velocities.get(id),
                                      all.registry.template try_get<Burning>(id));
            }
        }
    });
    narrow.reset();
    wide.reset();
    return digest;
}

} // namespace

// In the order of the works. EnTT has no tables, so it toggles every component in one way.
const bench_side entt_crowd[CROWD_WORKS] = {
    {"EnTT", open_empty, create, finish, clear},   {"EnTT", open_empty, bulk, finish, clear},
    {"EnTT", open_empty, destroy, finish, refill}, {"EnTT", open_full, toggle, finish, nullptr},
    {"EnTT", open_full, toggle, finish, nullptr},  {"EnTT", open_full, get, finish, nullptr},
    {"EnTT", open_empty, create, finish, nullptr},
};
