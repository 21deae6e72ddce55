/* Kernels have static_assert. runq-cc refuses assert, since a device cannot abort the program. */
#pragma once

#define static_assert _Static_assert
#define assert assert
