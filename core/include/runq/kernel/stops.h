/* What every backend needs to know of the kernels that can stop. Valid C and C++. */
#ifndef RUNQ_KERNEL_STOPS_H
#define RUNQ_KERNEL_STOPS_H

/* What comes before the argument of RQ_CHECK_STACK in a message. */
#define RQ_OUT_OF_STACK "out of stack: "

/* 1 if a macro such as RQ_STOPS_NAME is defined as 1, and 0 if it is 0 or, as in a source of 0.1, not defined. */
#define RQ_IS_SET(macro) RQ_IS_ONE(macro)
#define RQ_IS_ONE(value) RQ_SECOND(RQ_ONE_IF_##value, 0, ~)
#define RQ_ONE_IF_1 ~, 1
#define RQ_SECOND(...) RQ_SECOND_OF(__VA_ARGS__)
#define RQ_SECOND_OF(first, second, ...) second

#endif
