#pragma once

#include <shapekit/result.h>

#include <span>
#include <string>

namespace shapekit {

struct Depfile {
    std::string rule;     ///< "targets: sources", with each source once.
    std::string warning;  ///< Of the first name that only Make can read, if there is one.
};

/// Fails with `Errc::invalid_argument` for a name that Make cannot read in any spelling.
Result<Depfile> make_depfile(std::span<const std::string> targets,
                             std::span<const std::string> sources);

}  // namespace shapekit
