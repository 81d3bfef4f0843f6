// Copies a template, with a project's name filled in.
#ifndef LAUNCHER_TEMPLATE_H
#define LAUNCHER_TEMPLATE_H

#include <graft/log.h>

// Makes the folder `to` if it is missing, and replaces the files in it that the template has.
bool template_copy(const char *from, const char *to, const char *name, gft_error *error);

#endif
