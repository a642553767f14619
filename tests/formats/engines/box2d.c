/* Runs level.box2d.h for as many steps as its argument says. Prints each dynamic body's name, mass,
   and centre of mass before and after. */

#include <stdio.h>

#include "level.box2d.h"

int main(int argc, char** argv) {
    static b2BodyId bodies[LEVEL_BODY_COUNT];
    static b2Pos starts[LEVEL_BODY_COUNT];
    const b2WorldId world = level_create_world();
    if (argc != 2 || !level_create(world, bodies, NULL)) return 1;
    for (int i = 0; i < LEVEL_BODY_COUNT; ++i) starts[i] = b2Body_GetWorldCenter(bodies[i]);
    for (int step = atoi(argv[1]); step > 0; --step) {
        b2World_Step(world, LEVEL_TIME_STEP, 4);
        shapekit_b2_break_joints(world);
    }
    for (int i = 0; i < LEVEL_BODY_COUNT; ++i) {
        const b2Pos end = b2Body_GetWorldCenter(bodies[i]);
        if (b2Body_GetType(bodies[i]) != b2_dynamicBody) continue;
        printf("@ %s %.9g %.9g %.9g %.9g %.9g\n", level_bodies[i].name, b2Body_GetMass(bodies[i]),
               starts[i].x, starts[i].y, end.x, end.y);
    }
    return 0;
}
