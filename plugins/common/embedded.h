/* What runq_embed_header writes into a plugin that prints modules with the front end. */
#ifndef RUNQ_COMMON_EMBEDDED_H
#define RUNQ_COMMON_EMBEDDED_H

/* The text that comes before the printed code, and a digest of all of runq that shapes that code. */
extern const unsigned char embedded_header[];
extern const char embedded_digest[];

#endif
