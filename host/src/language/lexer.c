#include "language/lexer.h"
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER = 1100 }; /* characters: enough to write any f64 exactly */

#define fail(lexer, ...) lw_lexer_fail(lexer, LW_ERR_PROGRAM, (lexer)->token.at, __VA_ARGS__)

/* Not <ctype.h>, which follows the locale. */
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

static void take(lw_lexer *lexer, lw_token_kind kind, size_t length)
{
    lexer->token.kind = kind;
    memcpy(lexer->token.text, lexer->next, length < LW_MAX_NAME ? length : LW_MAX_NAME);
    lexer->next += length;
}

static void set_float(lw_token *token, double value)
{
    token->kind = LW_TOKEN_LITERAL;
    token->type = LW_F64;
    memcpy(&token->bits, &value, sizeof value);
}

static void read_name(lw_lexer *lexer)
{
    size_t length = 0;
    while (is_letter(lexer->next[length]) || is_digit(lexer->next[length]))
        length++;
    take(lexer, LW_TOKEN_NAME, length);
    lw_token *token = &lexer->token;
    bool is_true = strcmp(token->text, "true") == 0 || strcmp(token->text, "True") == 0;
    if (length > LW_MAX_NAME) {
        fail(lexer, "the name %s... is longer than the limit of %d characters", token->text, LW_MAX_NAME);
    } else if (is_true || strcmp(token->text, "false") == 0 || strcmp(token->text, "False") == 0) {
        token->kind = LW_TOKEN_LITERAL;
        token->type = LW_BOOL;
        token->bits = is_true;
    } else if (strcmp(token->text, "pi") == 0) {
        set_float(token, M_PI);
    } else if (strcmp(token->text, "inf") == 0) {
        set_float(token, INFINITY);
    } else if (strcmp(token->text, "nan") == 0) {
        set_float(token, NAN);
    }
}

/* strtod follows the locale and the rounding mode, and a literal must follow neither. */
static void convert_float(lw_lexer *lexer, const char *digits, char **end)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale) {
        lw_lexer_fail(lexer, LW_ERR_MEMORY, lexer->token.at, "out of memory");
        return;
    }
    fenv_t modes;
    fegetenv(&modes);
    fesetenv(FE_DFL_ENV);
    set_float(&lexer->token, strtod_l(digits, end, c_locale));
    fesetenv(&modes);
    freelocale(c_locale);
}

static void convert_integer(lw_lexer *lexer, const char *digits, int base, char **end)
{
    errno = 0;
    lexer->token.bits = strtoull(digits, end, base);
    lexer->token.type = lexer->token.bits > INT64_MAX ? LW_U64 : LW_I64;
    if (errno == ERANGE)
        fail(lexer, "the integer %s does not fit in 64 bits; write it as a float", lexer->token.text);
}

static int base_of(const char *text)
{
    int prefix = text[0] == '0' ? text[1] | ('a' - 'A') : 0;
    return prefix == 'x' ? 16 : prefix == 'o' ? 8 : prefix == 'b' ? 2 : 10;
}

static void read_number(lw_lexer *lexer)
{
    const char *text = lexer->next;
    int base = base_of(text);
    char digits[MAX_NUMBER + 1] = "";
    size_t length = base == 10 ? 0 : 2, count = 0;
    for (; count < MAX_NUMBER; length++) {
        char c = text[length];
        bool exponent_sign =
            base == 10 && (c == '+' || c == '-') && (text[length - 1] == 'e' || text[length - 1] == 'E');
        if (!is_digit(c) && !is_letter(c) && c != '.' && !exponent_sign)
            break;
        bool separates =
            c == '_' && (base != 10 || (is_digit(text[length - 1]) && is_digit(text[length + 1])));
        if (!separates)
            digits[count++] = c;
    }
    bool is_imaginary =
        base == 10 && count < MAX_NUMBER && (text[length - 1] == 'j' || text[length - 1] == 'J');
    digits[count - is_imaginary] = '\0';
    take(lexer, LW_TOKEN_LITERAL, length);

    char *end = digits;
    if (count == MAX_NUMBER)
        fail(lexer, "a number is longer than the limit of %d characters", MAX_NUMBER - 1);
    else if (is_imaginary || (base == 10 && strpbrk(digits, ".eE")))
        convert_float(lexer, digits, &end);
    else
        convert_integer(lexer, digits, base, &end);
    if (*end || count == 0)
        fail(lexer, "%s is not a number", lexer->token.text);
    if (is_imaginary)
        lexer->token.type = LW_C128;
}

static void read_string(lw_lexer *lexer)
{
    char quote = *lexer->next++;
    size_t length = strcspn(lexer->next, (char[]){quote, '\r', '\n', '\0'});
    take(lexer, LW_TOKEN_STRING, length);
    if (*lexer->next == quote)
        lexer->next++;
    else
        fail(lexer, "the string has no closing %c", quote);
}

/* 0 if the text does not start with a symbol. */
static size_t symbol_length(const char *text)
{
    if (strncmp(text, "...", 3) == 0)
        return 3;
    if (strchr("()[],;:.~", text[0]))
        return 1;
    size_t length = strchr("*/<>", text[0]) && text[1] == text[0] ? 2 : 1;
    bool ends_in_equals = text[length] == '=';
    return strchr("+-*/%@&|^<>=", text[0]) || (text[0] == '!' && ends_in_equals) ? length + ends_in_equals
                                                                                 : 0;
}

static void read_symbol(lw_lexer *lexer)
{
    unsigned char c = (unsigned char)*lexer->next;
    size_t length = symbol_length(lexer->next);
    lexer->open_brackets += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (length > 0)
        take(lexer, LW_TOKEN_SYMBOL, length);
    else if (c > ' ' && c <= '~')
        fail(lexer, "unexpected character '%c'", c);
    else
        fail(lexer, "unexpected byte 0x%02x: outside comments, a program is plain ASCII", c);
}

static size_t line_break_length(const char *text)
{
    return text[0] == '\r' ? 1 + (text[1] == '\n') : text[0] == '\n';
}

static void pass_line_break(lw_lexer *lexer)
{
    lexer->next += line_break_length(lexer->next);
    lexer->line_start = lexer->next;
    lexer->line++;
}

static void skip_space(lw_lexer *lexer)
{
    for (;;) {
        lexer->next += strspn(lexer->next, " \t\f");
        if (*lexer->next == '#')
            lexer->next += strcspn(lexer->next, "\r\n");
        if (*lexer->next == '\\' && line_break_length(lexer->next + 1))
            lexer->next++;
        else if (lexer->open_brackets <= 0 || !line_break_length(lexer->next))
            return;
        pass_line_break(lexer);
    }
}

void lw_lexer_advance(lw_lexer *lexer)
{
    if (lexer->status != LW_OK)
        return;
    skip_space(lexer);
    const char *text = lexer->next;
    lexer->token = (lw_token){.kind = LW_TOKEN_END, .at = {lexer->line, (int)(text - lexer->line_start) + 1}};
    if (line_break_length(text)) {
        lexer->token.kind = LW_TOKEN_NEWLINE;
        pass_line_break(lexer);
    } else if (is_letter(*text)) {
        read_name(lexer);
    } else if (is_digit(*text) || (*text == '.' && is_digit(text[1]))) {
        read_number(lexer);
    } else if (*text == '\'' || *text == '"') {
        read_string(lexer);
    } else if (*text) {
        read_symbol(lexer);
    }
}

lw_lexer lw_lexer_start(const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, sizeof byte_order_mark - 1) == 0)
        text += sizeof byte_order_mark - 1;
    lw_lexer lexer = {.next = text, .line_start = text, .line = 1};
    lw_lexer_advance(&lexer);
    return lexer;
}

bool lw_token_is(const lw_token *token, const char *symbol)
{
    return token->kind == LW_TOKEN_SYMBOL && strcmp(token->text, symbol) == 0;
}

bool lw_token_is_name(const lw_token *token, const char *name)
{
    return token->kind == LW_TOKEN_NAME && strcmp(token->text, name) == 0;
}

bool lw_lexer_accept(lw_lexer *lexer, const char *symbol)
{
    bool is_next = lw_token_is(&lexer->token, symbol);
    if (is_next)
        lw_lexer_advance(lexer);
    return is_next;
}

bool lw_lexer_precedes(const lw_lexer *lexer, const char *symbol)
{
    lw_lexer ahead = *lexer;
    lw_lexer_advance(&ahead);
    return lw_token_is(&ahead.token, symbol);
}
