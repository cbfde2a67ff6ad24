/* The parts of the suite, one per file. */
#pragma once
#include "support/suite.h"

void add_macro_tests(Suite *suite);
void add_overload_tests(Suite *suite);
void add_soft_divide_tests(Suite *suite);
void add_user_code_tests(Suite *suite);
