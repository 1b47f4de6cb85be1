// Hints that change no result. A step is many small functions, and calling them costs as much as
// their work, so the usual path is compiled as one and the rare ones are kept out of it.
#pragma once

#ifdef __GNUC__
#define OSTEON_INLINE_CALLEES [[gnu::flatten]]
#define OSTEON_OUT_OF_LINE [[gnu::noinline]]
#else
#define OSTEON_INLINE_CALLEES
#define OSTEON_OUT_OF_LINE
#endif
