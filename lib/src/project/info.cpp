#include <shapekit/info.h>

#include "base/workers.h"
#include "geometry/vector.h"
#include "project/inputs.h"

namespace shapekit {

Result<MeasuredFile> measure_file(const std::string& path, Projects& projects, LoadOptions options,
                                  const FileReader& reader) {
    const Result<CheckOptions> check = projects.check_options(path);
    if (!check) return check.error();
    const Result<FileView> content = view_shapes(path, reader);
    if (!content) return content.error();
    options.check = *check;
    Result<Loaded> loaded = load_content(content->bytes(), input_name(path), options);
    if (!loaded) return loaded.error();

    const std::size_t count = loaded->bodies.size();
    MeasuredFile file{std::vector<MeasuredBody>(count), std::move(loaded->findings)};
    Workers(count > 1 ? options.threads : 1).run(count, [&](std::size_t i) {
        auto& [body, mass, bounds] = file.bodies[i];
        body = std::move(loaded->bodies[i]);
        mass = measure(body.compound);
        mass.centroid = body.pose.position + Rotation::of(body.pose.angle)(mass.centroid);
        bounds = body.compound.bounds(body.pose);
    });
    return file;
}

}  // namespace shapekit
