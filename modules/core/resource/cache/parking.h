// Keeps the resources that a parked module's state names, and gives them back when it returns.
#ifndef RESOURCE_PARKING_H
#define RESOURCE_PARKING_H

void resource_parking_attach(void);

#endif
