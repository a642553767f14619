#include "formats/import/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <tuple>

#include "base/words.h"

// Each side of a pair must collide with a group of the other, so one side is enough to keep a pair
// apart. Bodies that all collide with each other therefore share group 1, and only the rest need
// groups of their own, which the others choose among.

namespace shapekit {
namespace {

/// Bounds the work, which grows with the cube of their number.
constexpr std::size_t most_breeds = 256;
constexpr std::size_t most_layers_a_body = 16;
constexpr GroupMask shared_group = group_mask(1);

/// Bodies that are alike in what they collide with.
struct Breed {
    const LayeredBody* example = nullptr;
    std::vector<Layers> layers;  ///< Without the indices that keep bodies apart.
    std::size_t count = 0;
    std::int32_t index = 0;  ///< One that keeps bodies apart, if they all have it.
    GroupMask group = 0;     ///< 0 until it has one, and for good if it collides with nothing.

    /// The layers that speak for it in a pair with `other`.
    std::span<const Layers> deciding(const Breed& other) const {
        const bool can_push = example->solid > 0 && other.example->solid > 0;
        return std::span(layers).first(can_push ? example->solid : layers.size());
    }
};

std::int32_t index_of(const LayeredBody& body) { return std::min(body.layers.front().group, 0); }

std::string all_listed(const std::vector<std::string>& names) {
    return listed(std::vector<std::string_view>(names.begin(), names.end()), "and");
}

class Renumbering {
public:
    Renumbering(Importer& importer, std::span<const LayeredBody> bodies)
        : importer_(importer), bodies_(bodies) {}

    std::vector<Filter> run() {
        const std::vector<std::size_t> breed_of = find_breeds();
        for (const Breed& a : breeds_) {
            for (const Breed& b : breeds_)
                wanted_.push_back(has_pair(a.deciding(b), b.deciding(a), true));
        }
        share_first_group();
        for (std::size_t i = 0; i < breeds_.size(); ++i) {
            if (breeds_[i].group == 0 && !is_inert(i)) choose_group(i);
        }
        const std::vector<GroupMask> masks = find_masks();
        report_strays(masks);
        for (std::size_t i = 0; i < breeds_.size(); ++i) report_mixed(i);

        std::vector<Filter> filters;
        for (const std::size_t breed : breed_of) {
            filters.push_back(breed < breeds_.size() ? Filter{breeds_[breed].group, masks[breed]}
                                                     : Filter{shared_group, all_groups});
            keep_apart(bodies_[filters.size() - 1], filters.back());
        }
        return filters;
    }

private:
    std::vector<std::size_t> find_breeds() {
        std::map<std::tuple<bool, std::size_t, std::vector<Layers>>, std::size_t> known;
        std::vector<std::size_t> breed_of;
        for (const LayeredBody& body : bodies_) {
            std::vector<Layers> layers = body.layers;
            for (Layers& each : layers) each.group = std::max(each.group, 0);
            const auto [entry, is_new] =
                known.try_emplace({body.is_static, body.solid, layers}, breeds_.size());
            if (layers.size() > most_layers_a_body || entry->second == most_breeds) {
                entry->second = most_breeds;
                importer_.leave_out("collision filter of a level with too many kinds", body.place,
                                    1, "those bodies collide with nearly everything");
            } else {
                if (is_new) breeds_.push_back({&body, std::move(layers), 0, index_of(body)});
                Breed& breed = breeds_[entry->second];
                ++breed.count;
                if (breed.index != index_of(body)) breed.index = 0;
            }
            breed_of.push_back(entry->second);
        }
        return breed_of;
    }

    /// Whether one of `some` and one of `others` collide there, or else whether two do not.
    bool has_pair(std::span<const Layers> some, std::span<const Layers> others,
                  bool collide) const {
        return std::ranges::any_of(some, [&](const Layers& a) {
            return std::ranges::any_of(others, [&](const Layers& b) {
                return collide_there(a, b, importer_.rules().collide) == collide;
            });
        });
    }

    bool wants(std::size_t a, std::size_t b) const { return wanted_[a * breeds_.size() + b]; }

    /// Whether the level has such a pair, with a side that moves, and no index keeps it apart.
    bool matters(std::size_t a, std::size_t b) const {
        return (a != b || breeds_[a].count > 1) &&
               (breeds_[a].index == 0 || breeds_[a].index != breeds_[b].index) &&
               !(breeds_[a].example->is_static && breeds_[b].example->is_static);
    }

    template <class Test>
    bool for_all(const Test& test) const {
        for (std::size_t i = 0; i < breeds_.size(); ++i) {
            if (!test(i)) return false;
        }
        return true;
    }

    /// Whether it would collide with nothing that could be added there either.
    bool is_inert(std::size_t breed) const {
        return !has_pair(breeds_[breed].layers, {&all_layers, 1}, true) &&
               for_all([&](std::size_t other) { return !wants(breed, other); });
    }

    void share_first_group() {
        for (const bool is_static : {true, false}) {
            for (std::size_t i = 0; i < breeds_.size(); ++i) {
                const auto agrees = [&](std::size_t other) {
                    return (other != i && breeds_[other].group == 0) || !matters(i, other) ||
                           wants(i, other);
                };
                if (breeds_[i].example->is_static == is_static && !is_inert(i) && for_all(agrees))
                    breeds_[i].group = shared_group;
            }
        }
    }

    /// That of a breed that collides just as it does, or a new one, or the one that errs least.
    void choose_group(std::size_t breed) {
        GroupMask& group = breeds_[breed].group;
        for (std::size_t twin = 0; twin < breed && group == 0; ++twin) {
            if (breeds_[twin].group > shared_group && for_all([&](std::size_t other) {
                    return wants(breed, other) == wants(twin, other);
                }))
                group = breeds_[twin].group;
        }
        if (group == 0 && next_group_ > 1) group = group_mask(next_group_--);
        if (group != 0) return;
        std::vector<std::size_t> errors;
        for (int n = 2; n <= 16; ++n) {
            group = group_mask(n);
            errors.push_back(strays(find_masks()).size());
        }
        group = group_mask(2 + static_cast<int>(std::ranges::min_element(errors) - errors.begin()));
    }

    std::vector<GroupMask> find_masks() const {
        std::vector<GroupMask> masks(breeds_.size());
        for (std::size_t a = 0; a < breeds_.size(); ++a) {
            if (breeds_[a].group == 0) continue;
            masks[a] = shared_group;
            for (std::size_t b = 0; b < breeds_.size(); ++b) {
                if (wants(a, b)) masks[a] |= breeds_[b].group;
            }
        }
        return masks;
    }

    /// The pairs that collide here only.
    std::vector<std::pair<std::size_t, std::size_t>> strays(
        std::span<const GroupMask> masks) const {
        std::vector<std::pair<std::size_t, std::size_t>> pairs;
        for (std::size_t a = 0; a < breeds_.size(); ++a) {
            for (std::size_t b = a; b < breeds_.size(); ++b) {
                if ((masks[a] & breeds_[b].group) != 0 && (masks[b] & breeds_[a].group) != 0 &&
                    !wants(a, b) && matters(a, b))
                    pairs.emplace_back(a, b);
            }
        }
        return pairs;
    }

    std::string describe(std::size_t breed) const {
        const std::string name = quote(breeds_[breed].example->name);
        const std::size_t more = breeds_[breed].count - 1;
        return more == 0 ? name : fmt::format("{} (and {} like it)", name, more);
    }

    void report_strays(std::span<const GroupMask> masks) {
        std::map<std::size_t, std::vector<std::string>> others;
        for (const auto& [a, b] : strays(masks)) others[b].push_back(describe(a));
        for (const auto& [breed, names] : others) {
            importer_.warn(Rule::unsupported, breeds_[breed].example->place,
                           fmt::format("{} collides with {} here, but not in its engine",
                                       describe(breed), all_listed(names)),
                           "the layers in use need more than sixteen groups; select fewer");
        }
    }

    void report_mixed(std::size_t index) {
        const Breed& breed = breeds_[index];
        if (breed.layers.size() == 1) return;
        std::map<bool, std::vector<std::string>> others;  // By whether they collide here.
        for (std::size_t other = 0; other < breeds_.size(); ++other) {
            const bool is_told = other < index && breeds_[other].layers.size() > 1;
            if (!is_told && matters(index, other) &&
                has_pair(breed.layers, breeds_[other].layers, !wants(index, other)))
                others[wants(index, other)].push_back(describe(other));
        }
        for (const auto& [collide, names] : others)
            importer_.warn(
                Rule::unsupported, breed.example->place,
                fmt::format("only some shapes of {} collide with {} in its engine, but here {}",
                            describe(index), all_listed(names), collide ? "all do" : "none does"),
                "a body that moves has one filter for all its shapes, sensors included");
    }

    /// Bodies of one `group_id` and one sub-group never collide, so an index needs no group.
    void keep_apart(const LayeredBody& body, Filter& filter) {
        const std::int32_t index = index_of(body);
        const auto differs = [&](const Layers& each) { return std::min(each.group, 0) != index; };
        if (std::ranges::any_of(body.layers, differs))
            importer_.warn(Rule::unsupported, body.place,
                           fmt::format("the shapes of {} have different group indices, and here "
                                       "all have that of the first",
                                       quote(body.name)),
                           "a body that moves has one filter for all its shapes");
        if (index == 0) return;
        if (!table_) table_ = std::make_shared<GroupFilterTable>(*GroupFilterTable::create(1));
        filter.table = table_;
        filter.group_id =
            ids_.try_emplace(index, static_cast<std::uint32_t>(ids_.size())).first->second;
    }

    Importer& importer_;
    std::span<const LayeredBody> bodies_;
    std::vector<Breed> breeds_;
    std::vector<bool> wanted_;  ///< For each pair of breeds: whether it collides there.
    int next_group_ = 16;
    std::shared_ptr<const GroupFilter> table_;
    std::map<std::int32_t, std::uint32_t> ids_;  ///< By index.
};

}  // namespace

bool collide_there(const Layers& a, const Layers& b, LayerRule rule) {
    if (a == no_layers || b == no_layers) return false;
    return a.group != 0 && a.group == b.group ? a.group > 0 : rule(a, b);
}

std::vector<Filter> renumber_layers(Importer& importer, std::span<const LayeredBody> bodies) {
    return Renumbering(importer, bodies).run();
}

}  // namespace shapekit
