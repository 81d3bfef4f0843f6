// Maths that gives the same bits on every platform, for use in simulation.
//
// It is built on +, -, *, / and the square root alone, which IEEE 754 defines exactly, and needs
// -ffp-contract=off, which graft_add_module sets. libm's sinf and atan2f make no such promise.
// Every function is pure, and may be called on any thread.
// Space is right-handed, Y up, in metres; things face -Z. Angles are in radians.
#ifndef GRAFT_MATH_H
#define GRAFT_MATH_H

#include <graft/math/color.h>
#include <graft/math/matrix.h>
#include <graft/math/quat.h>
#include <graft/math/scalar.h>
#include <graft/math/vector.h>

#endif
