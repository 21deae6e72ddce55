/* What devices take for granted. A compiler's wrapper or configuration can change it where runq-cc sees no flag. */
#pragma once
#pragma pack()

#define RQ_ASSUME(condition, flag) \
    _Static_assert(condition, "the compiler acts as with " flag ", which devices would not follow")

enum rq_small {
    RQ_SMALL
};
struct rq_padded {
    char rq_first;
    double rq_second;
};
struct rq_bits {
    char rq_first : 1;
    int rq_second : 1;
};

RQ_ASSUME(sizeof(void *) == 8, "-m32");
RQ_ASSUME(sizeof(enum rq_small) == 4, "-fshort-enums");
RQ_ASSUME(sizeof(struct rq_padded) == 16, "-fpack-struct");
RQ_ASSUME(sizeof(struct rq_bits) == 4, "-mms-bitfields");
RQ_ASSUME(sizeof 0.5 == 8, "-fsingle-precision-constant");
RQ_ASSUME(sizeof L'A' == 4, "-fshort-wchar");
