/* built_ins.h, portable.h and elementary.h, as the build preprocessed them. */
#ifndef RUNQ_FRONTEND_LIBRARY_H
#define RUNQ_FRONTEND_LIBRARY_H

extern const char *const built_ins_text, *const portable_text, *const elementary_text;

#endif
