#pragma once

#include <shapekit/scene.h>

#include <memory>
#include <span>

namespace shapekit {

/// Builds variations of a scene, one after another, as `SceneFile::build` does but for the
/// warnings, which may be left out.
///
/// After one whole reading it reads only an excerpt: the moving bodies, those with actions, and
/// whatever the overrides have touched. The static bodies that are left cost a variation nothing.
/// If the excerpt has a fault, or its bodies get other names or types, the whole is read again.
class SceneRereader {
public:
    SceneRereader();
    SceneRereader(SceneRereader&& other) noexcept;
    SceneRereader& operator=(SceneRereader&& other) noexcept;
    ~SceneRereader();

    /// Another file is one at another address.
    Result<Scene> build(const SceneFile& file, std::span<const Override> overrides);

    std::size_t whole_readings() const { return whole_readings_; }

private:
    class Subject;
    std::unique_ptr<Subject> subject_;
    std::size_t whole_readings_ = 0;
};

}  // namespace shapekit
