// Loads TTF, OTF and TTC files: checks them, keeps their bytes, and draws their atlas.
#ifndef FONT_LOADER_H
#define FONT_LOADER_H

void font_attach_loader(void);

#endif
