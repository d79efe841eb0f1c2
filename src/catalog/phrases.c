#include "catalog/phrases.h"

#include "base/text.h"
#include "catalog/catalog.h"
#include "catalog/cells.h"
#include "tables.h"

static Strings patterns_of(Arena *arena, const char *text, const char *ending)
{
    Strings patterns = cell_or_null(text) ? str_split(arena, text, '|') : (Strings){0};
    EACH (String, pattern, patterns)
        *pattern = arena_printf(arena, "%s%s", *pattern, ending);
    return patterns;
}

Phrases catalog_phrases(Arena *arena)
{
    Phrases phrases = {0};
    EACH (const PhrasesRow, row, PHRASES)
        PUSH(arena, phrases,
             (Phrase){patterns_of(arena, row->patterns, ""), row->fact, cell_or_null(row->value),
                      cell_or_null(row->of), row->grade});
    EACH (const ErrorsRow, row, ERRORS) {
        Strings patterns = patterns_of(arena, row->patterns, "");
        PUSH(arena, patterns, str_lower(arena, row->name));
        PUSH(arena, phrases, (Phrase){patterns, FACT_ERROR, row->code, NULL, GRADE_OUTPUT});
    }
    EACH (const ProjectsRow, row, PROJECTS) {
        PUSH(arena, phrases,
             (Phrase){patterns_of(arena, row->spellings, "{is}{edition}"), FACT_PACKAGE, row->name,
                      NULL, GRADE_OUTPUT});
        PUSH(arena, phrases,
             (Phrase){patterns_of(arena, row->marks, ""), FACT_OWNER, row->name, NULL,
                      GRADE_OUTPUT});
        PUSH(arena, phrases,
             (Phrase){patterns_of(arena, row->spellings, ""), FACT_MENTION, row->name, NULL,
                      GRADE_PROSE});
    }
    return phrases;
}

Strings catalog_prefixes(Arena *arena)
{
    Strings prefixes = {0};
    EACH (const PhrasesRow, row, PHRASES)
        if (row->fact == FACT_PREFIX)
            strings_append(arena, &prefixes, str_split(arena, row->patterns, '|'));
    return prefixes;
}

SymptomKind catalog_symptom(const char *name)
{
    EACH (const SymptomsRow, row, SYMPTOMS)
        if (str_equal(row->name, name))
            return (SymptomKind){.name = row->name,
                                 .rank = str_number(row->rank),
                                 .question = row->question,
                                 .verdict = row->verdict,
                                 .cause = row->cause,
                                 .unless = cell_or_null(row->unless),
                                 .summary = row->summary,
                                 .decider = cell_or_null(row->decider),
                                 .tool = cell_or_null(row->tool),
                                 .fix_kind = row->fix_kind,
                                 .advice = cell_or_null(row->advice),
                                 .command = cell_or_null(row->command)};
    return (SymptomKind){0};
}

SymptomKind catalog_error_symptom(int code)
{
    EACH (const ErrorsRow, row, ERRORS)
        if (str_number(row->code) == code)
            return catalog_symptom(row->symptom);
    return (SymptomKind){0};
}

bool catalog_project_at(size_t index, Project *project)
{
    if (index >= PROJECTS.count)
        return false;
    const ProjectsRow *row = &PROJECTS.items[index];
    *project = (Project){row->name, row->kind, cell_or_null(row->within)};
    return true;
}

Project catalog_project(const char *name)
{
    Project project;
    for (size_t i = 0; catalog_project_at(i, &project); i++)
        if (str_equal(project.name, name))
            return project;
    return (Project){0};
}
