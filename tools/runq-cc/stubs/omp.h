/* A header that kernels share with the host may include this under _OPENMP. Kernels can use nothing of it. */
#pragma once
