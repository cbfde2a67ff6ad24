/* Judges a one-argument f32 op on every input in a range, at about a nanosecond each. */
#pragma once
#include "accuracy/judge.h"

/* Adds the inputs whose bits are from `first` to `last` to the verdict. */
void judge_every_f32(const subject *s, uint32_t first, uint32_t last, verdict *v);
