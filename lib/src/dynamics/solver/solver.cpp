#include "dynamics/solver/solver.h"

#include <utility>

#include "base/bits.h"

namespace shapekit {

void Solver::solve(bool changed) {
    if (changed) plan_.islands.find(context_);
    changed |= plan_.efforts.choose(context_, plan_.islands);
    const auto threads = static_cast<std::uint32_t>(context_.workers.size());
    if (std::exchange(threads_, threads) != threads || changed)
        plan_.schedule.build(context_, plan_.islands, plan_.efforts.of_island, threads);
    plan_.outcomes.resize(plan_.schedule.rows.size());
    solve_groups();
    collect_outcomes();
}

void Solver::solve_group(const Schedule::Group& group, GroupSolvers& solvers) {
    std::unique_ptr<GroupSolver>& solver = solvers[static_cast<std::size_t>(group.isa)];
    if (!solver) solver = GroupSolver::create(group.isa, context_, plan_);
    solver->solve(group);
}

/// Threads take whole groups, except those that the schedule has cut into parts.
void Solver::solve_groups() {
    whole_groups_.clear();
    for (const Schedule::Group& group : plan_.schedule.groups) {
        if (group.parts > 1) {
            solve_group(group, solvers_[0]);
        } else {
            whole_groups_.push_back(&group);
        }
    }
    const std::size_t tasks = context_.workers.tasks_for(whole_groups_.size(), 1);
    solvers_.resize(std::max(solvers_.size(), tasks));
    context_.workers.run(tasks, [&](std::size_t task) {
        for (const auto* group : share_of(std::span(whole_groups_), task, tasks))
            solve_group(*group, solvers_[task]);
    });
}

void Solver::collect_outcomes() {
    flipped.clear();
    static_pairs.clear();
    deepest.clear();
    float least = 0;
    for (const RowOutcome& outcome : plan_.outcomes) least = std::min(least, outcome.least_gap);
    for (const Schedule::Group& group : plan_.schedule.groups) {
        const PairIndex* pairs = plan_.schedule.lane_index.data() + group.first_lane;
        for (const RowOutcome& outcome : group.rows.of(plan_.outcomes)) {
            for (const auto lane : SetBits{outcome.flipped}) flipped.push_back(pairs[lane]);
            for (const auto lane : SetBits{outcome.static_pairs})
                static_pairs.push_back(pairs[lane]);
            for (std::uint32_t lane = 0;
                 least < 0 && outcome.least_gap == least && lane < group.lanes; ++lane) {
                const GapsOf<float>& gaps = context_.pairs.manifolds[pairs[lane]].gaps;
                if (std::min(gaps.first, gaps.second) == least) deepest.push_back(pairs[lane]);
            }
            pairs += group.lanes;
        }
    }
}

}  // namespace shapekit
