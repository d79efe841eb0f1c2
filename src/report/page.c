#include "report/page.h"

#include "base/utf8.h"

#include <string.h>

#define MARGIN 9
#define WIDTH 100
#define BOLD "\033[1m"
#define PLAIN "\033[0m"

Page page_open(Arena *arena, Style style)
{
    return (Page){.arena = arena, .text = {.arena = arena}, .style = style};
}

const char *page_close(const Page *page)
{
    return page->arena->exhausted ? NULL : text_string(&page->text);
}

static void add_margin(Page *page, const char *colour, const char *label, bool is_left)
{
    int padding = MARGIN - 1 - (int)strlen(label);
    bool is_coloured = page->style.has_colour && *label;
    text_addf(&page->text, "%*s%s%s%s%*s ", is_left ? 0 : padding, "", is_coloured ? colour : "",
              label, is_coloured ? PLAIN : "", is_left ? padding : 0, "");
}

static void add_body(Page *page, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

static void add_body(Page *page, const char *format, va_list arguments)
{
    Arena scratch = {0};
    text_add(&page->text, utf8_printable(&scratch, arena_vprintf(&scratch, format, arguments)));
    text_add(&page->text, "\n");
    arena_free_into(&scratch, page->arena);
}

void page_line(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_body(page, format, arguments);
    va_end(arguments);
}

void page_gap(Page *page)
{
    if (page->text.length > 0)
        text_add(&page->text, "\n");
}

void page_verdict(Page *page, Verdict verdict, const char *format, ...)
{
    const char *colour = verdict == VERDICT_FAILS     ? "\033[1;31m"
                         : verdict >= VERDICT_PARTIAL ? "\033[1;33m"
                         : verdict >= VERDICT_RUNS    ? "\033[1;32m"
                                                      : BOLD;
    add_margin(page, colour, verdict_name(verdict), true);
    va_list arguments;
    va_start(arguments, format);
    add_body(page, format, arguments);
    va_end(arguments);
}

void page_detail(Page *page, const char *format, ...)
{
    add_margin(page, "", "", true);
    va_list arguments;
    va_start(arguments, format);
    add_body(page, format, arguments);
    va_end(arguments);
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, " ");
    while (text[length]) {
        size_t longer = length + 1 + strcspn(text + length + 1, " ");
        if (longer > WIDTH - MARGIN)
            break;
        length = longer;
    }
    return length;
}

void page_prose(Page *page, const char *label, const char *text)
{
    for (; *text; label = "") {
        size_t length = line_length(text);
        add_margin(page, BOLD, label, false);
        page_line(page, "%.*s", (int)length, text);
        text = str_skip_space(text + length);
    }
}

static void add_facts(Page *page, const Finding *finding)
{
    if (finding->error && finding->verdict != VERDICT_UNKNOWN)
        page_detail(page, "%s CUDA error %d%s%s",
                    finding->verdict == VERDICT_FAILS ? "you will see:" : "if one is called:",
                    finding->error, finding->error_text ? ", " : "",
                    finding->error_text ? finding->error_text : "");
    if (!finding->holds)
        return;
    const char *toolkit = version_text(page->arena, finding->toolkit);
    page_detail(page, "file:  %s", finding->path);
    page_detail(page, "%s %s%s",
                finding->verdict == VERDICT_PARTIAL ? "those:" : "holds:", finding->holds,
                toolkit ? arena_printf(page->arena, " (built with CUDA %s)", toolkit) : "");
    if (finding->needs)
        page_detail(page, "needs: %s", finding->needs);
}

void page_finding(Page *page, const Finding *finding)
{
    page_verdict(page, finding->verdict, "%s  [%s]", finding->summary, cause_name(finding->cause));
    add_facts(page, finding);
    EACH (const String, note, finding->notes)
        page_prose(page, "", *note);
    EACH (const String, evidence, finding->evidence)
        if (page->style.is_verbose)
            page_prose(page, evidence == finding->evidence.items ? "why:" : "", *evidence);
    EACH (const Fix, fix, finding->fixes) {
        page_prose(page, fix == finding->fixes.items ? "fix:" : "or:", fix->summary);
        if (fix->command)
            page_detail(page, "  %s", fix->command);
        EACH (const String, detail, fix->details)
            page_prose(page, "", *detail);
    }
    EACH (const String, advice, finding->will_not_help)
        page_prose(page, "", *advice);
}
