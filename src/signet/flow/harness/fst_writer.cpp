// Verilator's FST writer, without the check of its file position that aborts the process after a
// failed write. waveform.hpp reports that failure instead.

#include "fstcpp/fstcpp_assertion.h"

#undef FST_DCHECK_EQ
#define FST_DCHECK_EQ(a, b)

#include "verilated_fst_c.cpp"
