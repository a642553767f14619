#include "dynamics/broad_phase/broad_phase.h"

#include <numeric>
#include <utility>

#include "base/bits.h"
#include "dynamics/broad_phase/fat_boxes.h"

namespace shapekit {
namespace {

constexpr std::size_t pieces_a_task = 1024;
constexpr std::size_t probes_a_task = 128;

/// Refitting loosens the moving tree. It is built again once queries have visited this many nodes
/// for each piece, by when they have cost a few times what building does.
constexpr std::size_t visits_a_build = 12;

}  // namespace

BroadPhase::BroadPhase(Context& context)
    : Stage({context}),
      fixed_({BoxTree(context.settings.isa)}),
      recent_(context.settings.isa),
      moving_{BoxTree(context.settings.isa)} {}

void BroadPhase::reserve(const BodyInfo& body) {
    const bool moves = body.type != BodyType::fixed;
    for (const PieceIndex piece : body.pieces()) {
        boxes_.put(piece, moves, moves ? Aabb{} : static_box(context_, piece));
        previous_.put(piece, moves, boxes_[piece]);
        rank_.put(piece, moves);
        is_changed_.put(piece, moves);
    }
}

void BroadPhase::add(const BodyInfo& body) {
    const bool moves = body.type != BodyType::fixed;
    (moves ? moving_stale_ : recent_stale_) = true;
    reserve(body);
    for (const PieceIndex piece : body.pieces())
        insert_sorted(moves ? moving_.pieces : unindexed_, piece);
    // Moving pieces that are new themselves will find it anyway.
    if (!moves && !moving_.tree.items().empty()) forget(body);
}

void BroadPhase::add_to_realm(const BodyInfo& body) {
    if (body.realm >= realms_.size()) realms_.resize(body.realm + std::size_t{1});
    for (const PieceIndex piece : body.pieces()) realms_[body.realm].push_back(piece);
}

void BroadPhase::remove(const BodyInfo& body) {
    for (const PieceIndex piece : body.pieces()) boxes_.edit(piece) = {};
    forget(body);
}

void BroadPhase::forget(const BodyInfo& body) {
    for (const PieceIndex piece : body.pieces()) {
        previous_.edit(piece) = {};
        if (std::exchange(is_changed_.edit(piece), 1) == 0) changed_.push_back(piece);
    }
}

void BroadPhase::mark(PieceIndex piece) {
    if (is_changed_[piece] == 0) changed_.push_back(piece);
    is_changed_[piece] = 1;
}

void BroadPhase::rebuild(Layer& layer) {
    std::erase_if(layer.pieces, [&](PieceIndex piece) {
        return boxes_[piece].empty() && is_changed_[piece] == 0 &&
               !context_.bodies.is_current(piece);
    });
    layer.tree.build(boxes(), layer.pieces);
}

void BroadPhase::index() {
    if (unindexed_.empty()) return;
    Layer layer{BoxTree(context_.settings.isa)};
    std::ranges::set_union(fixed_->pieces, std::exchange(unindexed_, {}),
                           std::back_inserter(layer.pieces));
    rebuild(layer);
    fixed_ = Shared(std::move(layer));
    recent_ = BoxTree(context_.settings.isa);
    recent_stale_ = false;
    recent_work_ = 0;
}

void BroadPhase::index_recent() {
    if (!std::exchange(recent_stale_, false)) return;
    recent_work_ += unindexed_.size();
    const std::size_t level = fixed_->pieces.size();
    if (unindexed_.size() > level / 8 || recent_work_ > level) {
        index();
    } else {
        recent_.build(boxes(), unindexed_);
    }
}

/// Of the static tree's hits from `first` on, those of a piece that has since been used again.
void BroadPhase::drop_outdated(std::vector<IndexPair>& hits, std::size_t first) const {
    if (unindexed_.empty()) return;
    const auto outdated = std::ranges::remove_if(
        hits.begin() + static_cast<std::ptrdiff_t>(first), hits.end(),
        [&](IndexPair hit) { return std::ranges::binary_search(unindexed_, hit.b); });
    hits.erase(outdated.begin(), outdated.end());
}

std::span<const IndexPair> BroadPhase::update() {
    index_recent();
    grow_boxes();
    found_.clear();
    probes_.clear();
    if (changed_.empty()) return found_;

    const bool worn =
        std::exchange(moving_stale_, false) || visits_ > visits_a_build * moving_.pieces.size();
    if (worn) {
        rebuild(moving_);
        visits_ = 0;
        std::uint32_t rank = 0;
        for (const PieceIndex piece : moving_.tree.items()) rank_[piece] = rank++;
    }
    sort_probes();
    if (!worn) moving_.tree.refit(boxes(), ranks_);
    find_pairs();

    for (const PieceIndex piece : std::span(probes_).first(moving_probes_)) {
        previous_[piece] = boxes_[piece];
        is_changed_[piece] = 0;
    }
    for (const PieceIndex piece : std::span(probes_).subspan(moving_probes_)) {
        previous_.edit(piece) = boxes_[piece];
        is_changed_.edit(piece) = 0;
    }
    changed_.clear();
    return found_;
}

void BroadPhase::grow_boxes() {
    const std::span pieces(context_.bodies.awake_pieces);
    const std::size_t count = context_.workers.tasks_for(pieces.size(), pieces_a_task);
    tasks_.resize(std::max(tasks_.size(), count));
    context_.workers.run(count, [&](std::size_t i) {
        tasks_[i].outgrown.clear();
        fatten_boxes(context_, share_of(pieces, i, count), boxes_.all(), tasks_[i].outgrown);
    });
    for (const Task& task : std::span(tasks_).first(count)) {
        for (const PieceIndex piece : task.outgrown) mark(piece);
    }
}

/// Neighbours in the tree walk it together.
void BroadPhase::sort_probes() {
    const std::span items = moving_.tree.items();
    const auto is_moving = [&](PieceIndex piece) {
        return rank_[piece] < items.size() && items[rank_[piece]] == piece;
    };
    rank_bits_.assign((items.size() + 63) / 64, 0);
    for (const PieceIndex piece : changed_) {
        if (is_moving(piece))
            rank_bits_[rank_[piece] / 64] |= std::uint64_t{1} << rank_[piece] % 64;
    }
    ranks_.clear();
    for (std::uint32_t word = 0; word < rank_bits_.size(); ++word) {
        for (const std::uint32_t bit : SetBits{rank_bits_[word]}) {
            ranks_.push_back(64 * word + bit);
            probes_.push_back(items[ranks_.back()]);
        }
    }
    moving_probes_ = probes_.size();
    if (moving_probes_ < changed_.size())
        std::ranges::remove_copy_if(changed_, std::back_inserter(probes_), is_moving);
}

void BroadPhase::probe(std::span<const PieceIndex> pieces, const BoxTree& tree, Task& task) const {
    for (std::size_t first = 0; first < pieces.size(); first += probes_a_task) {
        task.hits.clear();
        const std::size_t count = std::min(probes_a_task, pieces.size() - first);
        const std::size_t visits = tree.query(boxes(), pieces.subspan(first, count), task.hits);
        if (&tree == &moving_.tree) task.visits += visits;
        if (&tree == &static_tree()) drop_outdated(task.hits, 0);
        keep_new_hits(task);
    }
}

/// Realms are small, and lie on top of each other, so the tree would mostly find others' pieces.
void BroadPhase::probe_realms(std::span<const PieceIndex> pieces, Task& task) const {
    task.hits.clear();
    for (const PieceIndex a : pieces) {
        const Aabb own = boxes_[a];
        for (const PieceIndex b : realms_[context_.bodies.realm_of(a)]) {
            const Aabb& box = boxes_[b];
            const bool apart = std::max(own.min_x, box.min_x) > std::min(own.max_x, box.max_x) ||
                               std::max(own.min_y, box.min_y) > std::min(own.max_y, box.max_y);
            if (!apart && a != b) task.hits.push_back({a, b});
        }
    }
    keep_new_hits(task);
}

void BroadPhase::keep_new_hits(Task& task) const {
    const Rows<PieceInfo>& about = context_.bodies.pieces;
    drop_overlapping(context_.settings.isa, previous_.all(), task.hits);
    for (const auto [a, b] : task.hits) {
        const bool found_by_b = is_changed_[b] != 0 && b < a;
        if (!found_by_b && about[a].body != about[b].body && !boxes_[b].empty())
            task.found.push_back({a, b});
    }
}

void BroadPhase::find_pairs() {
    const std::span<const PieceIndex> movers(probes_.data(), moving_probes_);
    const std::span<const PieceIndex> statics = std::span(probes_).subspan(moving_probes_);
    const std::size_t count = context_.workers.tasks_for(probes_.size(), probes_a_task);
    tasks_.resize(std::max(tasks_.size(), count));
    context_.workers.run(count, [&](std::size_t i) {
        Task& task = tasks_[i];
        task.found.clear();
        task.visits = 0;
        if (realms_.empty()) {
            probe(share_of(movers, i, count), moving_.tree, task);
        } else {
            probe_realms(share_of(movers, i, count), task);
        }
        probe(share_of(movers, i, count), static_tree(), task);
        if (!unindexed_.empty()) probe(share_of(movers, i, count), recent_, task);
        probe(share_of(statics, i, count), moving_.tree, task);
    });
    for (const Task& task : std::span(tasks_).first(count)) {
        found_.insert(found_.end(), task.found.begin(), task.found.end());
        visits_ += task.visits;
    }
}

void BroadPhase::query(std::span<const Aabb> probes, std::vector<IndexPair>& hits) const {
    std::vector<std::uint32_t> all(probes.size());
    std::iota(all.begin(), all.end(), 0U);
    const std::size_t first = hits.size();
    static_tree().query(probes, all, hits);
    drop_outdated(hits, first);
    if (!unindexed_.empty()) recent_.query(probes, all, hits);
    moving_.tree.query(probes, all, hits);
    std::erase_if(hits, [&](IndexPair hit) { return boxes_[hit.b].empty(); });
}

}  // namespace shapekit
