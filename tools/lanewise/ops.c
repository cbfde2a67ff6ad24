/* lanewise ops */
#include "command.h"
#include "print.h"
#include <stdio.h>

static element_text bound_of(const lw_op_info *op)
{
    static const char *const formats[] = {[LW_ACCURACY_EXACT] = "exact",
                                          [LW_ACCURACY_ULP] = "%g ULP",
                                          [LW_ACCURACY_FORMULA] = "formula",
                                          [LW_ACCURACY_STATED] = "stated"};
    element_text bound;
    (void)snprintf(bound.text, sizeof bound.text, formats[op->accuracy], op->ulp);
    return bound;
}

static void print_row(const lw_op_info *op)
{
    printf("%-20s %-6d %-4s %-4s %-6s %-9s %s%s\n", op->name, (int)op->input_count,
           op->types >> LW_BOOL & 1 ? "bool" : "", op->types >> LW_I32 & 1 ? "int" : "",
           op->types >> LW_F32 & 1 ? "float" : "", bound_of(op).text, op->is_reduction ? "Reduces. " : "",
           op->summary);
}

static void print_object(const lw_op_info *op)
{
    printf("{\"name\": \"%s\", \"inputs\": %d, \"outputs\": %d, \"reduction\": %s, \"types\": ", op->name,
           (int)op->input_count, (int)op->output_count, op->is_reduction ? "true" : "false");
    print_json_types(op->types);
    printf(", \"bound\": \"%s\", \"ulp\": ", bound_of(op).text);
    printf(op->accuracy == LW_ACCURACY_EXACT || op->accuracy == LW_ACCURACY_ULP ? "%g" : "null", op->ulp);
    printf(", \"summary\": ");
    print_json_string(op->summary);
    putchar('}');
}

exit_status run_ops(arguments *given)
{
    if (given->json) {
        for (size_t i = 0; lw_op_at(i); i++) {
            printf("%s\n  ", i ? "," : "[");
            print_object(lw_op_at(i));
        }
        puts("\n]");
        return SUCCESS;
    }
    printf("%-20s %-6s %-16s %-9s %s\n", "OP", "INPUTS", "TYPES", "ERROR", "MEANING");
    for (size_t i = 0; lw_op_at(i); i++)
        print_row(lw_op_at(i));
    puts("\nint is i8 i16 i32 i64 u8 u16 u32 u64, and float is f16 bf16 f32 f64. A type's name casts to it.\n"
         "Bounds in ULP are for f32 and f64; f16 and bf16 are within 0.501 ULP.");
    return SUCCESS;
}
