#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "world/scheduled_object.h"

namespace shapekit {

/// A game object, on the body, the emitter or the terrain that it belongs to.
struct Attachment {
    BodyId id;
    std::shared_ptr<GameObject> object;    ///< Null once its body has gone.
    ScheduledObject* scheduled = nullptr;  ///< The same object, if it is one.
    std::uint64_t booked = 0;              ///< The last step that it asked for.
    std::uint64_t last_hit = 0;            ///< The last step in which it was hit.

    bool has_body() const { return id < first_emitter_id; }
};

/// A world's attachments, which are saved and restored as base/copying.h tells.
///
/// A scheduled object is the world's own, and is copied whole. Of a user's object only the
/// `GameObject` is, and that is put back into the same object. In another world it goes into the
/// one that that world has in its place.
class Attachments {
public:
    Attachments() = default;
    Attachments(const Attachments& live);
    Attachments& operator=(const Attachments& saved);
    ~Attachments();

    /// Call before assigning from `saved`. Gives the owner of an object that cannot be had.
    std::optional<BodyId> find_objects_for(const Attachments& saved);

    static void detach(Attachment& attached);

    std::vector<Attachment> all;

private:
    void clone_scheduled(bool for_same_world);
    void set_taken(bool taken);
    std::shared_ptr<GameObject> object_for(const Attachments& saved, const Attachment& one) const;

    bool is_copy_ = false;
    std::shared_ptr<const char> world_ = std::make_shared<const char>();  ///< Tells worlds apart.
    std::vector<std::unique_ptr<const GameObject>> bases_;  ///< In a copy: of each user's object.

    /// Its objects when it took another world's state, which it may take again after they have
    /// gone.
    std::map<BodyId, std::shared_ptr<GameObject>> stand_ins_;
};

}  // namespace shapekit
