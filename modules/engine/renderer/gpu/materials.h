// What a material asks of a draw: features, textures and uniforms.
#ifndef RENDERER_MATERIALS_H
#define RENDERER_MATERIALS_H

#include "bindings.h"

// The material that a drawable shows on a mesh, with the drawable's image in it.
gft_material_data materials_of(gft_model model, uint32_t mesh, gft_material material,
                               gft_image image);
// Those that do not depend on the pass or the mesh.
uint32_t materials_features(const gft_material_data *material);
// Of all but what instances carry: the colours, metallic and roughness.
uint64_t materials_hash(const gft_material_data *material);

// These two are for the program in use, and false if an image has yet to arrive.
bool materials_bind(bindings *bound, const renderer_program *program,
                    const gft_material_data *material);
bool materials_bind_parameters(bindings *bound, const renderer_program *program,
                               const gft_parameter *parameters);

#endif
