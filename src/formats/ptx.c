#include "formats/ptx.h"

#include "base/text.h"

#include <string.h>

/* Longer than the directives that matter. A kernel's name has no bound, and is kept apart. */
#define LONGEST_WORD 16

static size_t skip_blanks_and_comments(Bytes text, size_t at)
{
    while (at < text.size) {
        if (bytes_has_text(text, at, "//")) {
            at = bytes_find(text, at, "\n");
        } else if (bytes_has_text(text, at, "/*")) {
            at = bytes_find(text, at + 2, "*/");
            at = at == NOT_FOUND ? at : at + 2;
        } else if (is_space(bytes_u8(text, at))) {
            at++;
        } else {
            break;
        }
    }
    return smaller(at, text.size);
}

/* Copies what follows a directive, and moves past its first word. */
static bool read_directive(Bytes text, size_t *at, const char *directive, char value[16])
{
    *at = skip_blanks_and_comments(text, *at);
    if (!bytes_has_text(text, *at, directive))
        return false;
    *at = skip_blanks_and_comments(text, *at + strlen(directive));
    size_t length = 0;
    for (uint8_t c; (c = bytes_u8(text, *at)), length < 15 && (is_alnum(c) || c == '.' || c == '_');
         ++*at)
        value[length++] = (char)c;
    value[length] = 0;
    return length > 0;
}

bool ptx_parse_header(Bytes text, PtxHeader *header)
{
    size_t at = bytes_has_text(text, 0, "\xef\xbb\xbf") ? 3 : 0;
    char version[16];
    char target[16];
    if (!read_directive(text, &at, PTX_FIRST_WORD, version) ||
        !read_directive(text, &at, ".target", target))
        return false;
    const char *number = str_after(target, "sm_");
    number = number ? number : str_after(target, "compute_");
    if (!number)
        return false;
    const char *suffix;
    Version arch = version_scan(number, &suffix);
    *header = (PtxHeader){.target = {CODE_PTX, arch.major, *suffix}, .isa = version_parse(version)};
    return header->isa.parts == 2 && arch.parts == 1 && arch.major >= 10 && arch.major <= 999 &&
           (!*suffix || str_equal(suffix, "a") || str_equal(suffix, "f"));
}

typedef struct {
    Arena *arena;
    Strings *names;
    PtxBody body;
    char word[LONGEST_WORD];
    size_t length;
    Text name;
    uint8_t previous;
    uint8_t closer; /* what ends the comment or string that we are in, or 0 */
    bool expects_name;
    bool expects_body;
    size_t headers;
    int64_t depth;
} Lexer;

static bool word_is(const Lexer *lexer, const char *word)
{
    return lexer->length == strlen(word) && memcmp(lexer->word, word, lexer->length) == 0;
}

/* False at the start of the next module. */
static bool end_word(Lexer *lexer)
{
    if (lexer->length == 0)
        return true;
    if (word_is(lexer, PTX_FIRST_WORD) && ++lexer->headers > 1) {
        lexer->body.size -= lexer->length;
        return false;
    }
    if (lexer->expects_name) {
        lexer->body.kernels++;
        lexer->expects_body = true;
        if (lexer->names)
            PUSH(lexer->arena, *lexer->names,
                 arena_copy_n(lexer->arena, lexer->name.data, lexer->name.length));
        lexer->name.length = 0;
    }
    lexer->expects_name = word_is(lexer, ".entry");
    lexer->length = 0;
    return true;
}

static void take_punctuation(Lexer *lexer, uint8_t c)
{
    lexer->depth += (c == '{') - (c == '}');
    lexer->expects_body &= c != '{' && c != ';';
    lexer->body.has_content |= c == '}' || c == ';';
    if (c == '}' && lexer->depth == 0)
        lexer->body.whole_kernels = lexer->body.kernels;
}

static bool take_byte(Lexer *lexer, uint8_t c)
{
    uint8_t previous = lexer->previous;
    lexer->previous = c;
    if (lexer->closer) {
        if ((c == lexer->closer && (c != '/' || previous == '*')) ||
            (c == '\n' && lexer->closer == '"'))
            lexer->closer = lexer->previous = 0;
    } else if (is_alnum(c) || c == '.' || c == '_' || c == '$') {
        if (lexer->length < LONGEST_WORD)
            lexer->word[lexer->length++] = (char)c;
        if (lexer->expects_name && lexer->names)
            text_add_n(&lexer->name, (const char *)&c, 1);
    } else if (!end_word(lexer)) {
        return false;
    } else if (c == '"') {
        lexer->closer = '"';
    } else if (previous == '/' && (c == '/' || c == '*')) {
        lexer->closer = c == '/' ? '\n' : '/';
        lexer->previous = 0;
    } else {
        take_punctuation(lexer, c);
    }
    lexer->body.size++;
    return true;
}

bool ptx_read_body(Source source, Arena *arena, PtxBody *body, Strings *names, Error *error)
{
    Lexer lexer = {.arena = arena, .names = names, .name.arena = arena};
    uint8_t buffer[16384];
    for (bool goes_on = true; goes_on;) {
        Bytes chunk;
        if (!source_peek(source, lexer.body.size, buffer, sizeof buffer, &chunk, error))
            return false;
        size_t length = bytes_text_length(chunk);
        size_t taken = 0;
        while (taken < length && take_byte(&lexer, bytes_u8(chunk, taken)))
            taken++;
        goes_on = taken == sizeof buffer;
    }
    *body = lexer.body;
    body->is_whole = lexer.depth == 0 && !lexer.expects_name && !lexer.expects_body;
    return true;
}

bool ptx_skip_comments(Source source, uint64_t *offset, Error *error)
{
    Lexer lexer = {0};
    uint8_t buffer[4096];
    Bytes chunk;
    for (*offset = 0; *offset < source.size;) {
        if (!source_peek(source, *offset, buffer, sizeof buffer, &chunk, error))
            return false;
        size_t at = *offset == 0 && bytes_has_text(chunk, 0, "\xef\xbb\xbf") ? 3 : 0;
        for (; at < chunk.size; at++) {
            uint8_t c = bytes_u8(chunk, at);
            bool is_passed = lexer.closer            ? c != 0
                             : lexer.previous == '/' ? c == '/' || c == '*'
                                                     : c == '/' || is_space(c);
            if (!is_passed || !take_byte(&lexer, c))
                break;
        }
        *offset += at;
        if (at < sizeof buffer)
            break;
    }
    return true;
}
