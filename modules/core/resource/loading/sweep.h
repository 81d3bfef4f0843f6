// What becomes of the resources that nothing holds.
#ifndef RESOURCE_SWEEP_H
#define RESOURCE_SWEEP_H

// Frees the retired versions, and as many unused resources as the cache has no room for. A resource
// goes before those that it uses.
void resource_sweep(void);
void resource_free_all(void);

#endif
