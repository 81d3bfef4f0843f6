// What the loader needs to know of a DLL's file, beyond platform/library.h.
#ifndef PLATFORM_WINDOWS_PE_H
#define PLATFORM_WINDOWS_PE_H

#include <graft/base.h>

// The address at which its linker meant it to lie.
uint64_t pe_intended_base(gft_bytes image);
// Where in the image the path of its debug file (PDB) stands; 0 if it names none.
size_t pe_debug_path_offset(gft_bytes image);

#endif
