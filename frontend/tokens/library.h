/* built_ins.h and portable.h, as the build preprocessed them. */
#ifndef RUNQ_FRONTEND_LIBRARY_H
#define RUNQ_FRONTEND_LIBRARY_H

extern const char *const built_ins_text, *const portable_text;

#endif
