#pragma once

#include <shapekit/compound.h>
#include <shapekit/material.h>

#include <span>
#include <vector>

namespace shapekit {

/// What each piece weighs a square unit, in a body of this `density`, which is a `sensor` or not.
/// `materials` are over those: none, or one for each `Piece::shape`. Sensors weigh nothing unless
/// there is nothing else, and if no piece that counts has a density, they all have the body's.
std::vector<double> densities_of(const Compound& shape, std::span<const Material> materials,
                                 double density, bool sensor);

/// With mass for area. Where pieces overlap the area counts once, at the larger density.
MassProperties measure_in_layers(const Compound& shape, std::span<const double> densities);

}  // namespace shapekit
