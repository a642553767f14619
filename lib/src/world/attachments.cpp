#include "world/attachments.h"

#include <algorithm>

namespace shapekit {
namespace {

bool is_users(const Attachment& attached) {
    return attached.object && attached.scheduled == nullptr;
}

}  // namespace

Attachments::Attachments(const Attachments& live)
    : all(live.all), is_copy_(true), world_(live.world_) {
    clone_scheduled(true);
    for (const Attachment& attached : all)
        if (is_users(attached)) bases_.emplace_back(new GameObject(*attached.object));
}

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a live one is assigned only from a copy.
Attachments& Attachments::operator=(const Attachments& saved) {
    set_taken(false);
    all = saved.all;
    clone_scheduled(world_ == saved.world_);
    auto base = saved.bases_.begin();
    for (Attachment& attached : all) {
        if (!is_users(attached)) continue;
        attached.object = object_for(saved, attached);
        *attached.object = **base++;
    }
    return *this;
}

Attachments::~Attachments() {
    if (!is_copy_) set_taken(false);
}

std::optional<BodyId> Attachments::find_objects_for(const Attachments& saved) {
    if (saved.bases_.empty()) return std::nullopt;
    for (const Attachment& own : all)
        if (world_ != saved.world_ && is_users(own)) stand_ins_[own.id] = own.object;
    set_taken(false);
    const auto lacking = std::ranges::find_if(saved.all, [&](const Attachment& one) {
        if (!is_users(one)) return false;
        const std::shared_ptr<GameObject> object = object_for(saved, one);
        return !object || object->in_world_;
    });
    set_taken(true);
    return lacking == saved.all.end() ? std::nullopt : std::optional(lacking->id);
}

void Attachments::detach(Attachment& attached) {
    attached.object->in_world_ = false;
    attached = {attached.id};
}

void Attachments::clone_scheduled(bool for_same_world) {
    for (Attachment& attached : all) {
        if (attached.scheduled == nullptr) continue;
        std::shared_ptr<ScheduledObject> clone = attached.scheduled->clone(for_same_world);
        attached.scheduled = clone.get();
        attached.object = std::move(clone);
    }
}

void Attachments::set_taken(bool taken) {
    for (const Attachment& attached : all)
        if (attached.object) attached.object->in_world_ = taken;
}

std::shared_ptr<GameObject> Attachments::object_for(const Attachments& saved,
                                                    const Attachment& one) const {
    if (world_ == saved.world_) return one.object;
    const auto found = stand_ins_.find(one.id);
    return found == stand_ins_.end() ? nullptr : found->second;
}

}  // namespace shapekit
