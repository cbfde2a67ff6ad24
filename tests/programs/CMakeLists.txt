lanewise_test(language SOURCES language.c)
lanewise_test(program_errors SOURCES errors.c)
lanewise_test(gradients SOURCES gradients.c)
lanewise_test(gradient_bits SOURCES gradient_bits.c)
lanewise_test(gradient_range SOURCES gradient_range.c)
lanewise_test(complex_calls SOURCES complex_calls.c)
lanewise_test(fusion SOURCES fusion.c)
lanewise_test(prepared_calls SOURCES prepared.c)
target_link_options(test_prepared_calls PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign,--wrap=aligned_alloc,--wrap=pthread_mutex_lock)

# A locale with a decimal comma, built here so that the system needs none.
add_test(NAME comma_locale COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma)
set_tests_properties(comma_locale PROPERTIES FIXTURES_SETUP comma_locale)
set_tests_properties(language PROPERTIES FIXTURES_REQUIRED comma_locale)
target_compile_definitions(test_language PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
