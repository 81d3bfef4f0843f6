// The references that modules hold, and the reports of who holds what.
#ifndef RESOURCE_HOLDERS_H
#define RESOURCE_HOLDERS_H

#include "cache.h"

// Any thread. A reference for the calling module; false if memory ran out or the handle is stale.
bool resource_hold(gft_handle handle);
// The same for another module, and how many it has.
bool resource_hold_for(gft_handle handle, gft_module module);
// Turns one of the calling module's references into one that ends with the next frame.
void resource_lease(gft_handle handle);
void resource_end_leases(void);
uint32_t resource_references_of(gft_handle handle, gft_module module);
uint32_t resource_count_references(const resource_entry *entry);
// Warns, once, if the handle is that of a resource that has been freed.
void resource_report_stale(gft_handle handle);

void resource_drop_departed_modules(void);
void resource_report_held(void);

// As in the interface.
void resource_retain(gft_handle handle);
void resource_release(gft_handle handle);
uint32_t resource_links(gft_handle handle, gft_resource_link *links, uint32_t capacity);

#endif
