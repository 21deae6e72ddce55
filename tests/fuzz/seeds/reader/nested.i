RQ_KERNEL void k(rq_block b) { int one(void) { return 1; } RQ_ONCE(b) one(); }
