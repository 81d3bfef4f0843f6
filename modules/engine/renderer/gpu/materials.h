// Turns a material into shader features, texture bindings and uniforms.
#ifndef RENDERER_MATERIALS_H
#define RENDERER_MATERIALS_H

#include "bindings.h"

// The material that a drawable shows on a mesh, with the drawable's image in it.
gft_material_data materials_of(gft_model model, uint32_t mesh, gft_material material,
                               gft_image image);
// The FEATURE_ bits that do not depend on the pass or the mesh.
uint32_t materials_features(const gft_material_data *material);
// Hashes all but what each instance carries: the colours, metallic and roughness.
uint64_t materials_hash(const gft_material_data *material);

// Sets the material's textures and uniforms on the program in use. False if an image has not been
// uploaded yet.
bool materials_bind(bindings *bound, const renderer_program *program,
                    const gft_material_data *material);
// Sets only a custom shader's uniforms. False if an image has not been uploaded yet.
bool materials_bind_parameters(bindings *bound, const renderer_program *program,
                               const gft_parameter *parameters);

#endif
