#include <shapekit/asset.h>
#include <shapekit/physics_shape.h>
#include <shapekit/query.h>

#include <cstdio>

/// Prints how deeply the shape in a file overlaps a copy of itself 0.75 to the right.
int main(int argc, char** argv) {
    shapekit::classic::PhysicsCompoundShape classic;
    if (argc != 2 || !shapekit::classic::LoadShapeFromFile(argv[1], classic)) return 1;
    const shapekit::Result<shapekit::Loaded> loaded = shapekit::load_file(argv[1]);
    if (!loaded) return 1;
    const shapekit::Compound& shape = loaded->bodies[0].compound;
    std::printf("depth %g\n", shapekit::collide(shape, {}, shape, {{0.75, 0}}).depth);
}
