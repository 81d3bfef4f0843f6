// Reads a material's "parameters": the values of its shader's own uniforms.
#ifndef MATERIAL_PARAMETERS_H
#define MATERIAL_PARAMETERS_H

#include <graft/material.h>

// Turns `parameters` into `parameter_list`. On failure it has written the load's error.
bool parameters_read(gft_load *load, const gft_json_reader *reader, gft_material_data *material);

#endif
